package tune

import (
	"cmp"
	"context"
	"iter"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// A sample is a document with its message. It has only the message if that is rejected as a whole.
type sample struct {
	codec.RawDocument
	message *codec.Message
}

// A task works on any goroutine, and returns the rest of its work, which is done in the order of the input.
type task func(*diff.Tester) (rest func() error)

// inParallel runs the tasks that source submits, while that goes on. Each has the size of the input that it keeps.
func inParallel(ctx context.Context, source func(submit func(size int, t task) error) error) error {
	const workers, batchSize = 2, 128 << 10
	batches := func(ctx context.Context) iter.Seq2[[]task, error] {
		return series.Of(func(emit func([]task) error) error {
			var batch []task
			total := 0
			err := source(func(size int, t task) (err error) {
				if batch, total = append(batch, t), total+size+1<<10; total >= batchSize {
					err, batch, total = emit(batch), nil, 0
				}
				return cmp.Or(err, ctx.Err())
			})
			return cmp.Or(emit(batch), err)
		})
	}
	work := func(_ context.Context, tester *diff.Tester, batch []task) ([]func() error, error) {
		return slice.Map(batch, func(t task) func() error { return t(tester) }), nil
	}
	return series.Each(pipeline.Map(ctx, workers, batches, work), func(rests []func() error) error {
		return slice.Each(rests, func(rest func() error) error { return rest() })
	})
}

// eachDocument makes a task of each document of the inputs, as the set matches them.
func eachDocument(ctx context.Context, set *codec.Set, inputs record.Inputs, progress func(int64), work func(*diff.Tester, sample) (rest func() error)) error {
	return inParallel(ctx, func(submit func(int, task) error) error {
		add := func(s sample, size int) error {
			progress(int64(len(s.Text)))
			return submit(size, func(tester *diff.Tester) func() error { return work(tester, s) })
		}
		return series.Each(inputs, func(input record.Input) error {
			message, err := set.Open(input)
			if err != nil {
				return err
			} else if message.Problem != nil {
				return add(sample{message: message}, int(input.Size))
			}
			return series.Each(message.RawDocuments(), func(piece codec.RawDocument) error {
				return add(sample{piece, message}, max(len(piece.Text), int(input.Size)/message.Documents))
			})
		})
	})
}

// eachTree visits the documents of the inputs with their content. That is nil if no mapping matches one, or it cannot be read.
func eachTree(ctx context.Context, mappings []*metadata.Mapping, inputs record.Inputs, progress func(int64), visit func(sample, *tree.Node)) error {
	return eachDocument(ctx, codec.NewContentSet(mappings...), inputs, progress, func(tester *diff.Tester, s sample) func() error {
		var root *tree.Node
		if s.Mapping != nil {
			root, _ = tester.Coder.Tree(s.message.Style, s.RawDocument)
		}
		return func() error { visit(s, root); return nil }
	})
}

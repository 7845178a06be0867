package tune

import (
	"cmp"
	"context"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// eachInput numbers the inputs from zero, and stops at the first error.
func eachInput(ctx context.Context, inputs record.Inputs, visit func(number int, input record.Input) error) error {
	number := 0
	for input, err := range inputs {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := visit(number, input); err != nil {
			return err
		}
		number++
	}
	return nil
}

// A source is inputs to be cut into documents. Its functions may be nil.
type source struct {
	inputs   record.Inputs
	progress func(bytes int64)
	broken   func(*record.Problem) // is called for each message that is rejected as a whole
}

// each visits the documents, as the mappings match them.
func (s source) each(ctx context.Context, mappings []*metadata.Mapping, visit func(*codec.Message, codec.RawDocument) error) error {
	set := codec.NewSet(mappings)
	return eachInput(ctx, s.inputs, func(_ int, input record.Input) error {
		message, err := set.Open(input)
		if err != nil {
			return err
		}
		if message.Problem != nil && s.broken != nil {
			s.broken(message.Problem)
		}
		for piece, err := range message.RawDocuments() {
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			if err := visit(message, piece); err != nil {
				return err
			}
			if s.progress != nil {
				s.progress(int64(len(piece.Text)))
			}
		}
		return nil
	})
}

// trees visits the content of the documents that the mappings match. It skips those that cannot be read.
func (s source) trees(ctx context.Context, mappings []*metadata.Mapping, visit func(*metadata.Mapping, *codec.Message, *tree.Node)) error {
	var coder codec.Coder
	return s.each(ctx, mappings, func(message *codec.Message, piece codec.RawDocument) error {
		if piece.Mapping == nil {
			return nil
		}
		if root, err := coder.Tree(message.Style, piece); err == nil {
			visit(piece.Mapping, message, root)
		}
		return nil
	})
}

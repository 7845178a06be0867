package remap

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// conversion converts the documents for one change.
type conversion struct {
	change  *metadata.Change
	workers []*worker
	result  *Result
	options Options
}

// worker is what one goroutine needs to convert documents.
type worker struct {
	converter *codec.Converter
	coder     codec.Coder
}

func newConversion(change *metadata.Change, result *Result, options Options) pg.Alteration {
	c := &conversion{change: change, result: result, options: options}
	for range pipeline.DefaultJobs {
		c.workers = append(c.workers, &worker{converter: codec.NewConverter(change, options.AllowLoss)})
	}
	alteration := pg.Alteration{Change: change, Start: c.start, Convert: c.convert, Approve: c.approve, DryRun: options.DryRun, Waiting: options.Waiting}
	result.Steps, result.Drops = stepsOf(change)
	switch c.workers[0].converter.Scope() {
	case codec.WithResidue:
		result.Scope, alteration.Query = WithResidue, &pg.Query{WithResidue: true}
	case codec.EveryDocument:
		result.Scope, alteration.Query = All, &pg.Query{}
	}
	return alteration
}

func (c *conversion) start() {
	c.result.Examined, c.result.Rewritten = 0, 0
	c.result.NewValues, c.result.Losses, c.result.Obstacles = []NewValues{}, []Obstacle{}, []Obstacle{}
}

func (c *conversion) convert(batch []*pg.Document) (rewrites []pg.Rewrite, _ error) {
	results, failures := make([]codec.Converted, len(batch)), make([]error, len(batch))
	var running sync.WaitGroup
	for first, w := range c.workers {
		running.Go(func() {
			for i := first; i < len(batch); i += len(c.workers) {
				results[i], failures[i] = w.convert(batch[i], c.result.Scope)
			}
		})
	}
	running.Wait()
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	c.result.Examined += len(batch)
	for i, converted := range results {
		d := batch[i]
		if converted.Arrival == nil {
			continue
		}
		c.countCuts(d.ID, converted.Cuts)
		if converted.Problem != nil {
			addObstacle(&c.result.Obstacles, d.ID, converted.Problem)
		}
		if converted.Problem != nil || len(converted.Cuts) > 0 && !c.options.AllowLoss {
			continue
		}
		if i := slices.IndexFunc(converted.Values, c.changesMeaning); i >= 0 && c.options.Evolves {
			v := converted.Values[i]
			addObstacle(&c.result.Obstacles, d.ID, &record.Problem{
				Path: v.Column.Table.Name + "." + v.Column.Name, Value: record.Excerpt(v.Was.Text), Cause: "this stored value would become " + cmp.Or(record.Excerpt(v.Is.Text), "NULL"),
			})
			continue
		}
		if i := slices.IndexFunc(converted.Values, isOtherNumber); i >= 0 && converted.Before != d.Digest && !c.options.AllowLoss {
			v := converted.Values[i]
			addObstacle(&c.result.Obstacles, d.ID, &record.Problem{
				Path: v.Column.Element.Path, Value: v.Was.Text, Hint: record.HintAllowLoss,
				Cause: "it would become " + v.Is.Text + ", and may have been set in SQL, since the document was edited",
			})
			continue
		}
		if len(converted.Changed) > 0 {
			c.result.Rewritten++
		}
		for _, v := range converted.Values {
			c.countValue(d.ID, v)
		}
		rewrite := pg.RewriteOf(d, converted, c.change.Rekeys())
		if len(rewrite.Rows) > 0 || rewrite.NewContent || converted.Digest != d.Digest || c.change.Rekeys() {
			rewrites = append(rewrites, rewrite)
		}
	}
	if c.options.Progress != nil {
		c.options.Progress(len(batch))
	}
	if len(c.result.Obstacles) > 0 {
		return nil, nil // continue only to list all obstacles
	}
	return rewrites, nil
}

// convert returns the zero value for a document that the change cannot affect.
func (w *worker) convert(d *pg.Document, scope Scope) (codec.Converted, error) {
	if scope == WithResidue && !d.Mapping.HasTargets() && !w.coder.HasOtherContent(&d.Document) {
		return codec.Converted{}, nil
	}
	message, style, err := w.coder.MessageFor(d.Message, &d.Document)
	if err != nil {
		return codec.Converted{}, fmt.Errorf("document %d: %w", d.ID, err)
	}
	return w.converter.Convert(style, codec.Place{Envelope: message.Envelope, Position: d.Position}, &d.Document, d.Content), nil
}

// changesMeaning is false where a guessed column gets another type, which reads the value or finds that a text stands for none.
// A zone is more than a type: it makes one moment of many.
func (c *conversion) changesMeaning(v codec.NewValue) bool {
	old := c.change.Columns.Old(v.Column)
	return !old.IsGuess || old.Type == v.Column.Type || old.Type+"tz" == v.Column.Type || !v.Is.Valid && old.Type != formatter.Text
}

func isOtherNumber(v codec.NewValue) bool {
	return v.Column.Element != nil && v.Column.Type == formatter.Numeric && v.Is.Valid
}

func (c *conversion) countValue(id int64, v codec.NewValue) {
	all, column := &c.result.NewValues, v.Column.Table.Name+"."+v.Column.Name
	if i := slices.IndexFunc(*all, func(n NewValues) bool { return n.Column == column }); i >= 0 {
		(*all)[i].Count++
		return
	}
	was, is := record.Excerpts(v.Was.Text, v.Is.Text)
	first := NewValues{Column: column, Count: 1, Document: id, Was: was}
	if v.Is.Valid {
		first.Is = &is
	}
	*all = append(*all, first)
}

// countCuts counts a document once for each field that it loses text of.
func (c *conversion) countCuts(id int64, cuts []codec.NewValue) {
	counted := map[*metadata.Column]bool{}
	for _, cut := range cuts {
		if counted[cut.Column] {
			continue
		}
		counted[cut.Column] = true
		was, is := record.Excerpts(cut.Was.Text, cut.Is.Text)
		p := &record.Problem{Path: cut.Column.Element.Path, Value: was}
		if c.options.AllowLoss {
			p.Cause = fmt.Sprintf("the format %s cuts it to %q, and it cannot be restored", cut.Column.FormatText, is)
			addObstacle(&c.result.Losses, id, p)
		} else {
			p.Cause, p.Hint = fmt.Sprintf("the format %s would cut it to %q, and it could not be restored", cut.Column.FormatText, is), record.HintAllowLoss
			addObstacle(&c.result.Obstacles, id, p)
		}
	}
}

func addObstacle(obstacles *[]Obstacle, id int64, p *record.Problem) {
	i := slices.IndexFunc(*obstacles, func(o Obstacle) bool { return o.Path == p.Path && o.reason == p.Reason })
	if i < 0 {
		i = len(*obstacles)
		*obstacles = append(*obstacles, Obstacle{Path: p.Path, Value: p.Value, Cause: p.Cause, Hint: p.Hint, reason: p.Reason})
	}
	const named = 10
	o := &(*obstacles)[i]
	o.Count++
	if o.Count <= named {
		o.Documents = append(o.Documents, id)
	}
}

func (c *conversion) approve() error {
	if len(c.result.Obstacles) > 0 {
		return &pg.BlockedError{} // the result has the reasons already
	}
	return nil
}

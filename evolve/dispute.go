package evolve

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"example.com/idocdb/formatter"
	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
	"example.com/idocdb/tune"
)

// A dispute is a mapping with the formats that some senders have shown to be theirs, and why the database lacks them.
// The documents that showed them are rejects, so it lasts until a person changes the mapping or deletes those.
type dispute struct {
	*metadata.Mapping
	reason string
}

// openDisputes are those that the rejects show. They are remembered for ten times as long as it took to find them.
type openDisputes struct {
	sync.Mutex
	all   []dispute
	until time.Time
}

// recall gives a load the disputes that earlier ones have left open.
func (l *learner) recall(ctx context.Context) (err error) {
	l.open.Lock()
	defer l.open.Unlock()
	if start := time.Now(); start.After(l.open.until) {
		if l.open.all, err = l.findDisputes(ctx); err == nil {
			l.open.until = time.Now().Add(10 * time.Since(start))
		}
	}
	l.earlier = l.open.all
	return err
}

// remember passes on the disputes that a load has opened, once its rejects are committed.
func (l *learner) remember() {
	l.open.Lock()
	defer l.open.Unlock()
	l.open.all = slices.Concat(l.disputes, l.open.all)
}

func (e *Evolver) findDisputes(ctx context.Context) (found []dispute, _ error) {
	if first, err := e.store.Rejects(ctx, store.RejectFilter{Reason: record.Invalid, Limit: 1}); len(first) == 0 {
		return nil, err
	}
	mappings, err := e.store.Mappings(ctx)
	if err != nil {
		return nil, err
	}
	options := tune.Options{Registry: e.options.Tune.Registry, Evolving: &tune.Evolving{KeepsRows: true}}
	tuning, err := tune.Tune(ctx, mappings, inbound.Rejected(ctx, e.store, store.RejectFilter{Reason: record.Invalid}), options)
	if err != nil {
		return nil, err
	}
	for _, tuned := range tuning.Mappings {
		if changes := slice.Filter(tuned.Changes, isForSenders); len(changes) > 0 {
			if m, err := tune.Changed(tuned.Mapping, options.Registry, changes...); err == nil {
				found = append(found, dispute{m, "an earlier reject of this sender shows that notation"})
			}
		}
	}
	return found, nil
}

func isForSenders(c *tune.Change) bool { return c.Senders != "" }

// misread rejects a document that the mapping can read, if its sender's own formats would give another value, or none.
func (l *learner) misread(a *record.Arrival, d dispute) *record.Problem {
	if d.Name != a.Mapping.Name {
		return nil
	}
	coder := l.coders.Get().(*codec.Coder)
	defer l.coders.Put(coder)
	read := valuesOf(a)
	style, err := coder.Style(a.Message.Style)
	if err != nil || d.SenderOf(func(field *metadata.Element) formatter.Value { return cmp.Or(read[field.Path]...) }) == nil {
		return nil
	}
	again := coder.Decode(a.Message, style, codec.RawDocument{Text: a.Input, Position: a.Position, Line: a.Line, Type: a.Type, Mapping: d.Mapping})
	if again.Problem != nil {
		again.Problem.Cause, again.Problem.Hint = again.Problem.Cause+"; "+d.reason, record.HintNotation
		return again.Problem
	}
	meant := valuesOf(again)
	for _, e := range d.Elements {
		was := slices.Concat(read[e.Path], make([]formatter.Value, len(meant[e.Path]))) // what has no column yet is NULL
		for i, value := range meant[e.Path] {
			if e.Column.Type != formatter.Text && value != was[i] {
				return &record.Problem{
					Reason: record.Invalid, File: a.Message.Name, Line: a.FirstLine(), Path: e.Path, Hint: record.HintNotation,
					Cause: fmt.Sprintf("it would be read as %s, but its sender's notation makes it %s; %s", cmp.Or(was[i].Text, "NULL"), value.Text, d.reason),
				}
			}
		}
	}
	return nil
}

// valuesOf returns the values of a document's fields, by path.
func valuesOf(a *record.Arrival) map[string][]formatter.Value {
	values := map[string][]formatter.Value{}
	for _, row := range a.Rows {
		for i, c := range a.Mapping.Tables[row.Table].Columns {
			if c.Element != nil && row.Values[i].Valid {
				values[c.Element.Path] = append(values[c.Element.Path], formatter.Shortest(c.Type, row.Values[i]))
			}
		}
	}
	return values
}

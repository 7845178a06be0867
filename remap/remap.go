// Package remap makes a changed mapping current, and converts the stored documents to it.
//
// A document is written with the old mapping and read with the new, so export
// gives the same bytes before and after, SQL edits included.
package remap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// Options says how to apply. The zero value is safe.
type Options struct {
	DryRun    bool // check every document, and change nothing
	AllowLoss bool // new text steps may cut stored text
	Force     bool // an earlier version may undo what evolving has changed since
	// Evolves says that nobody has asked for the change but the documents. It is recorded so, and it is refused if a stored value
	// would change, except by the new type of a guessed column.
	Evolves bool
	// Check, if set, is called with the stored mapping that a plan starts from, or nil. An error stops Apply.
	// It is called again if another change commits first.
	Check func(current *metadata.Mapping) error
	// Planned, if set, is called with the plan before the work starts.
	Planned func(*Result)
	// Progress, if set, is called with the number of documents since the last call.
	Progress func(documents int)
	// Waiting, if set, is called when locks block the work, with the PostgreSQL processes that have held them for long.
	Waiting func(processes []int32)
}

// Result is the plan for one mapping, and its outcome.
type Result struct {
	Mapping string   `json:"mapping"`
	New     bool     `json:"new"`   // the database had no mapping of this name
	Steps   []string `json:"steps"` // none if it is the current one
	Drops   int      `json:"drops"` // how many of the first steps drop or move something, or stop matching documents
	// Scope says which documents have to be looked at: none, those with a residue, or all.
	Scope     Scope `json:"scope"`
	Examined  int   `json:"examined"`
	Rewritten int   `json:"rewritten"`
	// NewValues has the columns in which stored values are read as different values, or as NULL.
	NewValues []NewValues `json:"new_values"`
	// Losses are the fields whose stored text is cut, as AllowLoss has permitted. It cannot be restored.
	Losses []Obstacle `json:"losses"`
	// Obstacles say why it was refused. Nothing has changed then.
	Obstacles []Obstacle `json:"obstacles"`
	Applied   bool       `json:"applied"`
}

// NewResult returns the plan that changes nothing.
func NewResult(mapping string) *Result {
	return &Result{Mapping: mapping, Steps: []string{}, Scope: None, NewValues: []NewValues{}, Losses: []Obstacle{}, Obstacles: []Obstacle{}}
}

// Scope is the documents that a change may affect.
type Scope string

// The scopes, from the cheapest.
const (
	None        Scope = "none"
	WithResidue Scope = "with_residue"
	All         Scope = "all"
)

// NewValues counts the values that change in one column, and has the first as an example.
type NewValues struct {
	Column   string  `json:"column"`
	Count    int     `json:"count"`
	Document int64   `json:"document"`
	Was      string  `json:"was"`
	Is       *string `json:"is"` // nil for NULL
}

func (v NewValues) String() string {
	is := "NULL"
	if v.Is != nil {
		is = strconv.Quote(*v.Is)
	}
	return fmt.Sprintf("%s: another value in %s, such as %s for %q in document %d", v.Column, phrase.Count(v.Count, "row"), is, v.Was, v.Document)
}

// Obstacle is a field whose stored values the new mapping would lose or cannot read, or a view that blocks the change.
type Obstacle struct {
	Path      string      `json:"path,omitempty"`
	Value     string      `json:"value,omitempty"` // the first example
	Cause     string      `json:"cause"`
	Hint      record.Hint `json:"hint,omitempty"`
	Count     int         `json:"count,omitempty"`     // of documents
	Documents []int64     `json:"documents,omitempty"` // the first few

	reason record.Reason
}

func (o Obstacle) String() string { return o.describe(o.Hint.After(o.Cause)) }

// Summary is String without the hint.
func (o Obstacle) Summary() string { return o.describe(o.Cause) }

func (o Obstacle) describe(text string) string {
	if o.Path != "" {
		text = fmt.Sprintf("%s: %q: %s", o.Path, o.Value, text)
	}
	if o.Count == 0 {
		return text
	}
	return fmt.Sprintf("%s (%s %s)", text, english.PluralWord(o.Count, "document", ""), phrase.IDs(o.Documents, int64(o.Count)))
}

// Apply makes m the current mapping of its name. It is atomic: if it is killed,
// fails or is refused, the old mapping keeps working. A refusal is not an error;
// the result has Obstacles.
func Apply(ctx context.Context, s *store.Store, m *metadata.Mapping, options Options) (*Result, error) {
	for {
		result, err := apply(ctx, s, m, options)
		if _, changed := errors.AsType[*metadata.ChangedError](err); !changed && !errors.Is(err, pg.ErrStale) { // else another apply came first
			return result, err
		}
	}
}

func apply(ctx context.Context, s *store.Store, m *metadata.Mapping, options Options) (*Result, error) {
	catalog, err := pg.Of(s).Catalog(ctx)
	if err == nil && options.Check != nil {
		err = options.Check(catalog.Named(m.Name))
	}
	if err != nil {
		return nil, err
	}
	result := NewResult(m.Name)
	old := catalog.Named(m.Name)
	var alteration pg.Alteration
	if old == nil {
		result.New, result.Steps = true, creation(m)
	} else if old.Canonical() != m.Canonical() {
		alteration = newConversion(metadata.Compare(old, m), result, options)
	}
	if options.Evolves {
		alteration.Evolved = result.Steps
	}
	if options.Planned != nil {
		options.Planned(result)
	}
	if alteration.Change != nil && !options.Force && !options.Evolves {
		if isBehind, err := pg.Of(s).Behind(ctx, m); isBehind || err != nil {
			result.Obstacles = []Obstacle{{Cause: "this is an earlier version, so the plan would undo what --evolve has changed since", Hint: record.HintForce}}
			return result, err
		}
	}
	switch {
	case alteration.Change != nil:
		err = pg.Of(s).Alter(ctx, alteration)
	case options.DryRun && old == nil:
		err = cmp.Or(metadata.CheckSet(append(catalog.Mappings, m)), pg.Of(s).CheckTargets(ctx, m))
	case old == nil:
		err = pg.Of(s).Create(ctx, alteration.Evolved, m)
	case options.DryRun:
		err = pg.Of(s).CheckTargets(ctx, m)
	default:
		if err = pg.Of(s).UpdateSource(ctx, m); err == nil && m.HasTargets() { // the application's tables may have changed
			err = pg.Of(s).Alter(ctx, pg.Alteration{Change: metadata.Compare(old, old), Start: func() {}, Waiting: options.Waiting})
		}
	}
	if blocked, ok := errors.AsType[*pg.BlockedError](err); ok {
		for _, reason := range blocked.Reasons {
			result.Obstacles = append(result.Obstacles, Obstacle{Cause: reason})
		}
	} else if err != nil {
		return nil, err
	}
	result.Applied = len(result.Obstacles) == 0 && !options.DryRun
	return result, nil
}

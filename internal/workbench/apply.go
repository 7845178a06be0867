package workbench

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/remap"
)

const maxSearchedGroups = 1000 // of rejects

// applyPlan is a dry run that waits to be confirmed, or the result after it was confirmed.
type applyPlan struct {
	*remap.Result
	AllowLoss bool
	Cutting   []*metadata.Element // the fields whose formats cut text
	Rejects   string              // a link to the rejects that may load now, if there are any
	// IsWaiting says that it could not start, because Blockers hold locks. The page then tries again.
	IsWaiting bool
	Blockers  []pg.Process
	// WasDone says that an earlier request applied it, and that the answer was lost.
	WasDone bool
	Of      string // the fingerprint of what would be applied
}

var (
	errDraftChanged  = errors.New("the mapping was edited after its plan was shown; look at the plan again")
	errStoredChanged = errors.New("another version was applied after you opened this one; choose below which to go on with")
	errDone          = errors.New("it is applied already")
	errWaiting       = errors.New("it waits for a lock")
)

func storedFingerprint(m *metadata.Mapping) string {
	if m != nil {
		return fingerprint(m.Source, m.Canonical())
	}
	return fingerprint()
}

// planOrApply shows the plan for a draft, or carries out the plan that the form shows, and no other.
func (b *bench) planOrApply(d *draft) (err error) {
	p := &applyPlan{AllowLoss: b.form.Get("allow_loss") == d.Name}
	p.Of = fingerprint(d.Text, strconv.FormatBool(p.AllowLoss))
	p.Cutting = slice.Filter(d.mapping.Elements, func(e *metadata.Element) bool { return e.Column != nil && e.Column.Format.Cuts() })
	if b.action == "plan" {
		b.compareWithBase(d)
	} else if p.Of != b.form.Get("plan_of") {
		return errDraftChanged
	}
	// An apply must not wait for memory once it holds its locks.
	if err := b.DB.ReserveDocuments(b.Ctx, pg.Selection{Type: d.Name}); err != nil {
		return err
	}
	if b.action == "apply" {
		err = b.attempt(d, p)
	} else {
		p.Result, err = remap.Apply(b.Ctx, b.Store, d.mapping, remap.Options{DryRun: true, AllowLoss: p.AllowLoss, Check: d.checkBase})
	}
	if err != nil {
		return err
	}
	if b.Plan = p; p.Applied {
		d.Pristine, d.Unsaved = fingerprint(d.Text), false
		// The mapping is applied, even if the following queries fail.
		if catalog, err := b.DB.Catalog(b.Ctx); err == nil {
			b.catalog = catalog
		}
		p.Rejects = b.linkToRejects(d.mapping)
	}
	return nil
}

// checkBase keeps a draft from undoing a change that its user has not seen.
func (d *draft) checkBase(stored *metadata.Mapping) error {
	switch storedFingerprint(stored) {
	case d.Bases.Get(d.Name):
		return nil
	case storedFingerprint(d.mapping):
		return errDone
	}
	return errStoredChanged
}

// OffersLoss reports whether the user has to decide about cutting stored text.
func (p *applyPlan) OffersLoss() bool {
	return p.AllowLoss || slices.ContainsFunc(p.Obstacles, func(o remap.Obstacle) bool { return o.Hint == record.HintAllowLoss })
}

// linkToRejects leads to the largest group of rejects that a mapping may accept, or is empty.
func (b *bench) linkToRejects(m *metadata.Mapping) string {
	groups, _ := b.DB.RejectGroups(b.Ctx, "", 0, maxSearchedGroups)
	for _, g := range groups {
		isSameType := slices.Contains(m.IDocTypes(), g.IDocType) || g.IDocType == "" && m.IDoc == ""
		if g.Mapping == m.Name || g.Mapping == "" && g.Reason == record.Unclaimed && isSameType {
			return groupLink(g.Cause)
		}
	}
	return ""
}

// attempt ends as soon as the change has to wait for a lock, so that the page can say why, and the user can leave it.
func (b *bench) attempt(d *draft, p *applyPlan) error {
	attempt, stop := context.WithCancelCause(b.Ctx)
	defer stop(nil)
	var blockers []int32
	_, err := remap.Apply(attempt, b.Store, d.mapping, remap.Options{
		AllowLoss: p.AllowLoss,
		Check:     d.checkBase,
		Planned:   func(result *remap.Result) { p.Result = result },
		Waiting: func(processes []int32) {
			blockers = processes
			stop(errWaiting)
		},
	})
	switch err = web.Cause(attempt, err); {
	case errors.Is(err, errDone):
		p.Result, p.WasDone, err = &remap.Result{Mapping: d.Name, Applied: true}, true, nil
	case errors.Is(err, errWaiting):
		p.IsWaiting = true
		p.Blockers, err = b.DB.Processes(b.Ctx, blockers)
	}
	return err
}

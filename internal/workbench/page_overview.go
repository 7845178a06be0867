package workbench

import (
	"cmp"
	"slices"
	"time"

	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

const maxOverviewFields = 5

type overviewPage struct {
	store.Counts
	Hourly    bool
	Cards     []typeCard
	Unmatched *chart // nil if a mapping matched everything that arrived
}

type typeCard struct {
	store.TypeCount
	Chart      *chart
	Fields     []record.NoteCount // that most need the residue
	MoreFields int
	Examined   int // the latest documents, which Fields are counted over
}

func (r *request) overviewPage() overviewPage {
	counts, err := r.Store.Counts(r.Ctx)
	r.Check(err)
	p := overviewPage{Counts: counts, Hourly: r.Text("by") == "hour"}
	axis := timeAxis{period: 24 * time.Hour, periods: 30, layout: "2 Jan"}
	if p.Hourly {
		axis = timeAxis{period: time.Hour, periods: 24, layout: "2 Jan 15:04"}
	}
	axis.start = time.Now().UTC().Truncate(axis.period).Add(-time.Duration(axis.periods-1) * axis.period)
	intake, err := r.DB.Intake(r.Ctx, axis.start, axis.period)
	r.Check(err)
	for _, t := range p.Types {
		card := typeCard{TypeCount: t, Chart: axis.chart(intake, t.Mapping)}
		r.countFields(&card)
		p.Cards = append(p.Cards, card)
	}
	// What needs attention comes first, then what is busiest.
	slices.SortStableFunc(p.Cards, func(a, b typeCard) int {
		return cmp.Or(cmp.Compare(b.Rejects, a.Rejects), cmp.Compare(b.Documents, a.Documents))
	})
	if unmatched := axis.chart(intake, ""); unmatched.Peak > 0 {
		p.Unmatched = unmatched
	}
	return p
}

func (r *request) countFields(card *typeCard) {
	latest := r.latest(card.Mapping)
	fields, err := outbound.ResidueNotes(r.Ctx, r.Store, latest)
	if isGone(err) && r.OK(nil) { // one was deleted meanwhile
		r.countFields(card)
	} else if r.OK(err) {
		card.Examined = len(latest.IDs)
		card.Fields, card.MoreFields = firstOf(fields, maxOverviewFields)
	}
}

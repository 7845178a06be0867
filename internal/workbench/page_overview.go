package workbench

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/textview"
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

type timeAxis struct {
	start   time.Time
	period  time.Duration
	periods int
	layout  string
}

func (a timeAxis) label(period int) string {
	return a.start.Add(time.Duration(period) * a.period).Format(a.layout)
}

// chart is stacked bars in a picture that is Width wide and chartHeight high, with one unit for each period.
type chart struct {
	Width                        int
	Bars                         []bar
	From, To                     string
	Peak                         int64
	Stored, Duplicates, Rejected int64
}

const chartHeight = 100

type bar struct {
	X     int
	Title string
	Parts []barPart
}

type barPart struct {
	Class     string
	Y, Height float64
}

func (a timeAxis) chart(intake []pg.Intake, mapping string) *chart {
	c := &chart{Width: a.periods, From: a.label(0), To: a.label(a.periods - 1)}
	intake = slices.DeleteFunc(slices.Clone(intake), func(n pg.Intake) bool { return n.Mapping != mapping || n.Period >= a.periods })
	for _, n := range intake {
		c.Stored += n.Stored
		c.Duplicates += n.Duplicates
		c.Rejected += n.Rejected
		c.Peak = max(c.Peak, n.Stored+n.Duplicates+n.Rejected)
	}
	for _, n := range intake {
		b := bar{X: n.Period, Title: fmt.Sprintf("%s: %s stored, %s, %s rejected",
			a.label(n.Period), textview.Number(n.Stored), textview.Count(n.Duplicates, "duplicate"), textview.Number(n.Rejected))}
		top := float64(chartHeight)
		stack := func(class string, documents int64) {
			// One reject among thousands must still show, and the picture has room for that.
			const least = 3
			if documents > 0 {
				height := max(least, (chartHeight-2*least)*float64(documents)/float64(c.Peak))
				top -= height
				b.Parts = append(b.Parts, barPart{class, top, height})
			}
		}
		stack("stored", n.Stored)
		stack("duplicate", n.Duplicates)
		stack("rejected", n.Rejected)
		c.Bars = append(c.Bars, b)
	}
	return c
}

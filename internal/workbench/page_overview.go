package workbench

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"example.com/idocdb/internal/pg"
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

func (s *site) overviewPage(r *http.Request) (p overviewPage, err error) {
	ctx := r.Context()
	if p.Counts, err = s.store.Counts(ctx); err != nil {
		return p, err
	}
	axis := timeAxis{period: 24 * time.Hour, periods: 30, layout: "2 Jan"}
	if p.Hourly = r.FormValue("by") == "hour"; p.Hourly {
		axis = timeAxis{period: time.Hour, periods: 24, layout: "2 Jan 15:04"}
	}
	axis.start = time.Now().UTC().Truncate(axis.period).Add(-time.Duration(axis.periods-1) * axis.period)
	intake, err := pg.Of(s.store).Intake(ctx, axis.start, axis.period)
	if err != nil {
		return p, err
	}
	for _, t := range p.Types {
		card := typeCard{TypeCount: t, Chart: axis.chart(intake, t.Mapping)}
		if card.Fields, card.Examined, err = s.residueFields(ctx, t.Mapping); err != nil {
			return p, err
		}
		if more := len(card.Fields) - maxOverviewFields; more > 0 {
			card.Fields, card.MoreFields = card.Fields[:maxOverviewFields], more
		}
		p.Cards = append(p.Cards, card)
	}
	// What needs attention comes first, then what is busiest.
	slices.SortStableFunc(p.Cards, func(a, b typeCard) int {
		return cmp.Or(cmp.Compare(b.Rejects, a.Rejects), cmp.Compare(b.Documents, a.Documents))
	})
	if unmatched := axis.chart(intake, ""); unmatched.Peak > 0 {
		p.Unmatched = unmatched
	}
	return p, nil
}

func (s *site) residueFields(ctx context.Context, mapping string) (_ []record.NoteCount, examined int, _ error) {
	for {
		latest, err := s.latest(ctx, mapping)
		if err != nil {
			return nil, 0, err
		}
		fields, err := outbound.ResidueNotes(ctx, s.store, latest)
		if _, deletedMeanwhile := errors.AsType[*record.NotFoundError](err); !deletedMeanwhile {
			return fields, len(latest.IDs), err
		}
	}
}

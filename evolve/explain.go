package evolve

import (
	"cmp"
	"slices"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Explain implements [inbound.Learner].
func (l *learner) Explain(a *record.Arrival) *record.Problem {
	hasLearned := l.hasLearned.Load()
	if a.Problem == nil {
		disputes := l.earlier
		if hasLearned {
			disputes = slices.Concat(l.disputes, disputes)
		}
		return cmp.Or(slice.Map(disputes, func(d dispute) *record.Problem { return l.misread(a, d) })...)
	}
	if !hasLearned || l.judge.Fits(a, false) {
		return a.Problem
	}
	p, reason := *a.Problem, l.reasons[place{}]
	if m := a.Mapping; m != nil {
		reason = l.reasons[place{m.Name, p.Path}]
		if p.Reason == record.Repeated && m.Evolve == metadata.EvolveAll {
			reason = cmp.Or(reason, "a schema, a standard, a view or a derived column allows it only once")
		} else if p.Reason == record.Repeated {
			reason = "`evolve: all` in the mapping would let its columns move"
		}
	}
	if reason != "" {
		p.Cause += "; " + reason
	}
	return &p
}

// Package compare finds how two sets of documents differ, such as the outputs of an old
// and a new system for the same inputs. It pairs the documents, and gives each pair a verdict.
//
// Markup and envelopes do not count, and XML may be compared with flat files. It needs no database.
package compare

import (
	"cmp"
	"context"
	"hash/maphash"
	"iter"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"example.com/idocdb/finding"
	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Side is the messages of a file, a folder or an archive.
type Side struct {
	Inputs   record.Inputs
	Path     string // that the names of the inputs start with
	IsFolder bool
}

// Options says how to compare. The zero value is fine.
type Options struct {
	Rules
	// Mappings find the documents, and give keys, formats and the widths of flat files. Where their formats fail, inferred ones are tried.
	Mappings []*metadata.Mapping
	Registry *formatter.Registry // for inferring; nil means the built-in steps
	// Texts asks for TextA and TextB of each pair that is different.
	Texts bool
	// Progress and Each, if set, are never called twice at once. Pairs come in the order of A, and then of B.
	Progress func(bytes int64)
	Each     func(*Pair) error
}

// Status is the verdict on a pair.
type Status string

// The verdicts. A document that cannot be paired is OnlyA or OnlyB. A file that cannot be read is one pair, with a finding that says why.
const (
	Equal     Status = "equal"
	Different Status = "different"
	OnlyA     Status = "only_a"
	OnlyB     Status = "only_b"
)

// Pair is two documents that belong together, or one without a partner. In its findings, A is inbound and B is outbound.
type Pair struct {
	Key      string            `json:"key"` // the key's values joined by "/", or else the file's name
	Status   Status            `json:"status"`
	FileA    string            `json:"file_a,omitempty"`
	LineA    int               `json:"line_a,omitempty"`
	FileB    string            `json:"file_b,omitempty"`
	LineB    int               `json:"line_b,omitempty"`
	Findings []finding.Finding `json:"findings"`
	// TextA and TextB are what was compared, as plain XML.
	TextA string `json:"-"`
	TextB string `json:"-"`
}

// Report sums up a comparison.
type Report struct {
	Equal     int `json:"equal"`
	Different int `json:"different"`
	OnlyA     int `json:"only_a"`
	OnlyB     int `json:"only_b"`
	// Findings are by field and kind, the most frequent first, and those of the kind Format last. It is empty only if the sides are equal.
	Findings []finding.Finding `json:"findings"`
	// UnusedRules match nothing in any document, such as "ignore CRETIME".
	UnusedRules []string `json:"unused_rules,omitempty"`
	// OfTwoFiles says that each side was one file, and that their documents were paired by content.
	OfTwoFiles bool `json:"-"`
}

// Pairs returns the number of pairs, with the documents that have no partner.
func (r *Report) Pairs() int { return r.Equal + r.Different + r.OnlyA + r.OnlyB }

const bothSides = 2

type comparison struct {
	Options
	rules     []*rule
	set       *codec.Set
	seed      maphash.Seed
	jobs      int
	spools    [2]pipeline.Spool
	inferred  [bothSides + 1][]*metadata.Mapping // from A, from B and from both
	reporting sync.Mutex                         // held while Progress runs
}

func (c *comparison) pairsByMapping() bool { return len(c.PairBy) == 0 }

// Run compares a with b, which it reads at the same time. Memory grows with the number of documents, and their text waits in a temporary file.
// If each side is one file, a document that cannot be read is an error. Otherwise it is a finding.
func Run(ctx context.Context, a, b Side, options Options) (*Report, error) {
	rules, err := options.compile()
	if err == nil {
		err = metadata.CheckSet(options.Mappings)
	}
	if err != nil {
		return nil, err
	}
	c := &comparison{Options: options, rules: rules, set: codec.NewContentSet(options.Mappings...), seed: maphash.MakeSeed(), jobs: min(runtime.GOMAXPROCS(0), 8)}
	defer c.spools[0].Close()
	defer c.spools[1].Close()
	sides := [2]Side{a, b}
	documents, err := c.readBoth(ctx, sides)
	if err != nil {
		return nil, err
	}
	report := &Report{}
	if areSingleFiles(sides, documents) {
		report.OfTwoFiles = c.pairsByMapping()
		for _, d := range slices.Concat(documents[:]...) {
			if d.problem != nil {
				return nil, d.problem
			}
			d.isKeyed = !report.OfTwoFiles
		}
	}
	for _, r := range rules {
		if !r.isUsed.Load() {
			report.UnusedRules = append(report.UnusedRules, string(r.kind)+" "+r.written)
		}
	}
	groups := c.groupAll(sides, documents)
	if err := c.inferFormats(ctx, groups); err != nil {
		return nil, err
	}
	return report, c.judgeAll(ctx, groups, report)
}

func (c *comparison) judgeAll(ctx context.Context, groups []*group, report *Report) error {
	chunks := func(context.Context) iter.Seq2[[]*group, error] {
		return func(yield func([]*group, error) bool) {
			from, size := 0, int64(0)
			for i, g := range groups {
				if size += g.size; size >= pipeline.BatchWeight/4 || i == len(groups)-1 {
					if !yield(groups[from:i+1], nil) {
						return
					}
					from, size = i+1, 0
				}
			}
		}
	}
	work := func(ctx context.Context, w *worker, chunk []*group) (out judged, _ error) {
		for i := 0; i < len(chunk) && ctx.Err() == nil; i++ {
			c.judge(w, chunk[i], &out)
		}
		return out, cmp.Or(w.err, ctx.Err())
	}
	var sum totals
	counts := map[Status]*int{Equal: &report.Equal, Different: &report.Different, OnlyA: &report.OnlyA, OnlyB: &report.OnlyB}
	err := series.Each(pipeline.Map(ctx, c.jobs, chunks, work), func(out judged) error {
		sum.add(out.findings)
		return slice.Each(out.pairs, func(pair *Pair) error {
			*counts[pair.Status]++
			if sum.add(pair.Findings); c.Each == nil {
				return nil
			}
			return c.Each(pair)
		})
	})
	report.Findings = formatsLast(sum.findings(report.OfTwoFiles))
	return err
}

// formatsLast keeps a changed value from hiding behind many that are only written differently.
func formatsLast(findings []finding.Finding) []finding.Finding {
	isFormat := func(f finding.Finding) bool { return f.Kind == finding.Format }
	formats := slice.Filter(findings, isFormat)
	return append(slices.DeleteFunc(findings, isFormat), formats...)
}

// totals group findings both by their rows and by their fields alone.
type totals struct{ byRow, byField finding.Tally }

var rowName = regexp.MustCompile(`(?s)\[.*?\](/|$)`)

func (t *totals) add(findings []finding.Finding) {
	for _, f := range findings {
		t.byRow.Add(f)
		if strings.Contains(f.Path, "[") {
			f.Path = rowName.ReplaceAllString(f.Path, "$1")
		}
		t.byField.Add(f)
	}
}

// findings names the rows, unless several documents would make a long list of that.
func (t *totals) findings(ofTwoFiles bool) []finding.Finding {
	const few = 20
	if byRow := t.byRow.Findings(); ofTwoFiles || len(byRow) <= few {
		return byRow
	}
	return t.byField.Findings()
}

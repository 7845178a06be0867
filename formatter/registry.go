package formatter

import (
	"fmt"

	"example.com/idocdb/internal/slice"
)

// A Registry holds the steps that formats may use. Once its steps are
// registered, any number of goroutines may use it.
type Registry struct {
	steps      []Step
	predefined map[string]string
	standIns   bool
}

// NewRegistry returns a Registry with the built-in steps and the predefined names.
func NewRegistry() *Registry {
	return &Registry{
		steps: []Step{
			textStep(), alphaStep(), integerStep(), leadingZerosStep(), decimalStep(), scientificStep(),
			dateStep(), timeStep(), timestampStep(), flagStep(), lookupStep(), nullStep(),
			stripBlanksStep(), trimStep(), removeStep(), substringStep(), cutStep(), identifierStep(),
		},
		predefined: map[string]string{
			"ITEM_NO":      "leading_zeros(6)",
			"LINE_NO":      "leading_zeros(4)",
			"MATNR":        "alpha(18)",
			"STRIP_BLANKS": "strip_blanks",
			"DATS":         "date",
			"TIMS":         "time",
			"TOKEN":        `text(whitespace="collapse")`,
			"NORMALIZED":   `text(whitespace="replace")`,
		},
	}
}

// Register adds a step. It never replaces one, since stored documents are
// regenerated with the steps that loaded them.
func (r *Registry) Register(step Step) error {
	if err := step.validate(); err != nil {
		return fmt.Errorf("formatter: step %q: %w", step.Name, err)
	}
	if _, taken := r.step(step.Name); taken || r.predefined[step.Name] != "" {
		return fmt.Errorf("formatter: step %q: the name is taken", step.Name)
	}
	r.steps = append(r.steps, step)
	return nil
}

// Steps returns the signature of each step, in the order of registration. A
// parameter stands with its default, bare if required, or in brackets if optional.
func (r *Registry) Steps() []string { return slice.Map(r.steps, Step.signature) }

func (r *Registry) step(name string) (Step, bool) {
	step := slice.Find(r.steps, func(s Step) bool { return s.Name == name })
	return step, step.Name != ""
}

// WithStandIns returns a registry that also compiles canonical formats with steps that it lacks, as in
// a mapping that another program has stored. [Chain.MissingStep] names such a step.
//
// A missing text step cuts nothing. A missing typed step has the type "unknown", and leaves text as it is.
func (r *Registry) WithStandIns() *Registry {
	lenient := *r
	lenient.standIns = true
	return &lenient
}

// MissingStep returns the last step that is only a stand-in, or "". IsTyped says that the chain cannot write its values either.
func (c *Chain) MissingStep() (name string, isTyped bool) {
	_, isTyped = c.typed.(standIn)
	return c.missing, isTyped
}

// addStandIn relies on a canonical format, which ends in its typed steps.
func (c *compiler) addStandIn(name string, isTyped bool) error {
	if c.chain.missing = name; isTyped {
		return c.typed.add(standIn{}, name)
	}
	c.chain.cutters, c.chain.canonical = append(c.chain.cutters, standIn{}), append(c.chain.canonical, name)
	return nil
}

const unknownType Type = "unknown"

type standIn struct{ verbatim }

func (standIn) Type() Type            { return unknownType }
func (standIn) Cut(text string) Value { return Of(text) }

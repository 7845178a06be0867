package formatter

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"example.com/idocdb/internal/slice"
)

// A Step declares a word of the format language. Exactly one of Typed and Text
// is set. Compile calls it with arguments that already fit Params, so it need
// only check what Params cannot say.
type Step struct {
	Name string
	// Params are in the order of positional arguments.
	Params []Param
	// Typed makes a typed step.
	Typed func(Args) (Formatter, error)
	// Text makes a text step.
	Text func(Args) (Cutter, error)
	// Nullable gives a typed step the last parameter "null": the text that is
	// written for NULL, and read as NULL.
	Nullable bool
	// DeriveOnly marks a step whose result must not replace a field's text.
	DeriveOnly bool

	afterNull []Param // so that null keeps its position in formats that are stored
}

// params returns the declared parameters and the implied one.
func (s Step) params() []param {
	if s.Nullable {
		s.Params = slices.Concat(s.Params, []Param{nullParam}, s.afterNull)
	}
	return slice.Map(s.Params, Param.describe)
}

// signature returns the step as help shows it: date(layout="YYYYMMDD", [null]).
func (s Step) signature() string {
	shown := func(p param) Argument {
		return map[Need]Argument{Defaulted: {p.name, p.fallback}, Required: {Value: p.name}, Optional: {Value: "[" + p.name + "]"}}[p.need]
	}
	return Call{Name: s.Name, Arguments: slice.Map(s.params(), shown)}.String()
}

// validate reports what would keep the step from being called, or its
// canonical form from being compiled again.
func (s Step) validate() error {
	switch {
	case !isName(s.Name):
		return errors.New("its name must be letters, digits and _, and not start with a digit")
	case (s.Typed == nil) == (s.Text == nil):
		return errors.New("set exactly one of Typed and Text")
	case s.Nullable && s.Typed == nil:
		return errors.New("only a typed step can be Nullable")
	}
	seen := map[string]bool{}
	for _, p := range s.params() {
		if !isName(p.name) || seen[p.name] {
			return fmt.Errorf("the parameter name %q is unusable or repeated", p.name)
		}
		seen[p.name] = true
		if _, err := p.canonical(p.fallback); err != nil && p.need == Defaulted {
			return fmt.Errorf("the default of %s %w", p.name, err)
		}
	}
	return nil
}

// Args are the arguments of one use of a [Step], with defaults filled in.
type Args struct {
	byName map[string]string // in canonical form
	list   []string          // for a parameter that is a list, without quotes
}

// Int returns the argument for p, or 0 if it is unset.
func (a Args) Int(p IntParam) int {
	number, _ := strconv.Atoi(a.byName[p.Name])
	return number
}

// String returns the argument for p, or "" if it is unset.
func (a Args) String(p StringParam) string {
	text, _ := strconv.Unquote(a.byName[p.Name])
	return text
}

// Has reports whether p has an argument. Only an [Optional] one may lack it.
func (a Args) Has(p Param) bool { return a.byName[p.describe().name] != "" }

// Refuse returns an error about the argument for p. The reason goes on from the parameter's name: "must not be empty".
func (Args) Refuse(p Param, reason string) error { return errors.New(p.describe().name + " " + reason) }

// bind matches arguments to the parameters of a step. It also writes the step with every argument named, in the order of its parameters.
func bind(step Step, arguments []Argument) (_ Args, canonical string, _ error) {
	params, args, call := step.params(), Args{byName: map[string]string{}}, Call{Name: step.Name}
	for position, arg := range arguments {
		if arg.Name != "" {
			position = slices.IndexFunc(params, func(p param) bool { return p.name == arg.Name })
		} else if len(params) > 0 && params[0].isList {
			position = 0
		}
		switch {
		case position < 0:
			return Args{}, "", fmt.Errorf("it has no argument %s; the step is %s", arg.Name, step.signature())
		case position >= len(params):
			return Args{}, "", errors.New("too many arguments; the step is " + step.signature())
		}
		p := params[position]
		value, err := p.canonical(arg.Value)
		switch {
		case err != nil:
			return Args{}, "", args.Refuse(p, err.Error())
		case p.isList:
			text, _ := strconv.Unquote(value)
			args.list, call.Arguments = append(args.list, text), append(call.Arguments, Argument{Value: value})
		case args.Has(p):
			return Args{}, "", args.Refuse(p, "is given twice")
		}
		args.byName[p.name] = value
	}
	for _, p := range params {
		switch {
		case args.Has(p):
		case p.need == Required:
			return Args{}, "", args.Refuse(p, "is missing; the step is "+step.signature())
		case p.need == Defaulted:
			args.byName[p.name] = p.fallback
		}
		if args.Has(p) && !p.isList {
			call.Arguments = append(call.Arguments, Argument{p.name, args.byName[p.name]})
		}
	}
	return args, call.String(), nil
}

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

package formatter

import (
	"slices"

	"example.com/idocdb/internal/slice"
)

// Args are the arguments of one use of a [Step], with defaults filled in.
type Args struct {
	step   string
	byName map[string]literal
	list   []literal // for a parameter that is a list
	offset int       // of the step
}

// Int returns the argument for p, or 0 if it is unset.
func (a Args) Int(p IntParam) int { return a.byName[p.Name].number }

// String returns the argument for p, or "" if it is unset.
func (a Args) String(p StringParam) string { return a.byName[p.Name].text }

// Has reports whether p has an argument. Only an [Optional] one may lack it.
func (a Args) Has(p Param) bool {
	_, ok := a.byName[p.describe().name]
	return ok
}

// Refuse returns an error that points at the argument for p. The reason goes
// on from the parameter's name: "must not be empty".
func (a Args) Refuse(p Param, reason string) error {
	name, offset := p.describe().name, a.offset
	if arg, ok := a.byName[name]; ok {
		offset = arg.offset
	}
	return errorAt(offset, "%s: %s %s", a.step, name, reason)
}

// bind matches the arguments of a call to the parameters of its step.
func bind(step Step, c Call) (Args, error) {
	params := step.params()
	args := Args{step: step.Name, byName: map[string]literal{}, offset: c.offset}
	for position, arg := range c.Arguments {
		value := c.literals[position]
		if arg.Name != "" {
			position = slices.IndexFunc(params, func(p param) bool { return p.name == arg.Name })
		} else if len(params) > 0 && params[0].isList {
			position, args.list = 0, append(args.list, value)
		}
		switch {
		case len(params) == 0:
			return Args{}, errorAt(value.offset, "%s takes no arguments", step.Name)
		case position < 0:
			return Args{}, errorAt(value.offset, "%s has no argument %s; it is %s", step.Name, arg.Name, step.signature())
		case position >= len(params):
			return Args{}, errorAt(value.offset, "too many arguments for %s", step.signature())
		}
		p := params[position]
		if args.Has(p) && !p.isList {
			return Args{}, errorAt(value.offset, "%s: %s is given twice", step.Name, p.name)
		}
		args.byName[p.name] = value
		if err := p.check(value); err != nil {
			return Args{}, args.Refuse(p, err.Error())
		}
	}
	for _, p := range params {
		switch {
		case args.Has(p):
		case p.need == Required:
			return Args{}, args.Refuse(p, "is missing; the step is "+step.signature())
		case p.need == Defaulted:
			p.fallback.offset = c.offset
			args.byName[p.name] = p.fallback
		}
	}
	return args, nil
}

// canonical writes the step with every argument named, in the order of params.
func (a Args) canonical(params []param) string {
	c := Call{Name: a.step}
	c.Arguments = slice.Map(a.list, func(l literal) Argument { return Argument{Value: l.String()} })
	for _, p := range params {
		if value, ok := a.byName[p.name]; ok && !p.isList {
			c.Arguments = append(c.Arguments, Argument{p.name, value.String()})
		}
	}
	return c.String()
}

package tune

import (
	"cmp"
	"slices"
	"strconv"

	"example.com/idocdb/formatter"
)

const textFormat = "text"

// formats compiles each format once.
type formats struct {
	registry *formatter.Registry
	named    map[string]string // the formatters of a mapping that is being tuned
	chains   map[string]*formatter.Chain
}

func newFormats(registry *formatter.Registry, named map[string]string) *formats {
	return &formats{registry: registry, named: named, chains: map[string]*formatter.Chain{}}
}

// compile returns nil for a format that the registry refuses, such as one with
// an impossible zone: candidates are guesses. The empty format is text.
func (f *formats) compile(format string) *formatter.Chain {
	chain, ok := f.chains[format]
	if !ok {
		chain, _ = f.registry.Compile(format, f.named)
		f.chains[format] = chain
	}
	return chain
}

// An outcome is what a format makes of a text.
type outcome int

const (
	unreadable outcome = iota
	dropped            // NULL, and left out
	altered            // written back differently
	reproduced
)

// try reads a text and writes it back. The value is NULL if it cannot be read.
func try(chain formatter.Formatter, text string) (formatter.Value, outcome) {
	value, err := chain.Parse(text)
	if err != nil {
		return formatter.Value{}, unreadable
	}
	switch written, present, err := chain.Format(value); {
	case err != nil:
		return formatter.Value{}, unreadable
	case !present:
		return value, dropped
	case written != text:
		return value, altered
	}
	return value, reproduced
}

func reads(chain formatter.Formatter, text string) bool {
	value, _ := try(chain, text)
	return value.Valid
}

// accepts is true also of a text that is read as NULL.
func accepts(chain formatter.Formatter, text string) bool {
	_, outcome := try(chain, text)
	return outcome != unreadable
}

// A step is a typed step with its arguments: a candidate for a field's format.
type step struct {
	name string // or a whole step that a mapping has, as it is written there
	args []argument
	tail string // further steps, each after " or "
}

type argument = formatter.Argument

// stringArg and intArg return an argument, which is positional if name is empty.
func stringArg(name, value string) argument  { return argument{Name: name, Value: strconv.Quote(value)} }
func intArg(name string, value int) argument { return argument{Name: name, Value: strconv.Itoa(value)} }

func newStep(name string, args ...argument) step { return step{name: name, args: args} }

// sizedStep returns a step whose first argument is a width or a scale.
func sizedStep(name string, size int) step { return newStep(name, intArg("", size)) }

// layoutStep returns a date, time or timestamp step.
func layoutStep(name, layout string) step { return newStep(name, stringArg("", layout)) }

func flagStep(yes, no string) step { return newStep("flag", stringArg("", yes), stringArg("", no)) }

func (s step) with(args ...argument) step { return step{s.name, slices.Concat(s.args, args), s.tail} }

// withOnce adds a named argument, in place of one that the step may have.
func (s step) withOnce(arg argument) step {
	if i := slices.IndexFunc(s.args, func(old argument) bool { return old.Name == arg.Name }); i >= 0 {
		return s.withAt(i, arg)
	}
	return s.with(arg)
}

func (s step) withAt(i int, arg argument) step {
	return step{s.name, slices.Replace(slices.Clone(s.args), i, i+1, arg), s.tail}
}

func (s step) has(name string) bool {
	return slices.ContainsFunc(s.args, func(arg argument) bool { return arg.Name == name })
}

var predefinedNames = map[string]string{"leading_zeros(6)": "ITEM_NO", "leading_zeros(4)": "LINE_NO"}

// String returns the shortest way to write the step, which may be a predefined name.
func (s step) String() string {
	format := formatter.Call{Name: s.name, Arguments: s.args}.String()
	return cmp.Or(predefinedNames[format], format) + s.tail
}

// appendNew appends a step that is not in the list yet.
func appendNew(list []step, s step) []step {
	if slices.ContainsFunc(list, func(old step) bool { return old.name == s.name && slices.Equal(old.args, s.args) }) {
		return list
	}
	return append(list, s)
}

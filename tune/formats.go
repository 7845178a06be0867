package tune

import "example.com/idocdb/formatter"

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

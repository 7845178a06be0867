package formatter

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/idocdb/internal/slice"
)

// The syntax of a format, in which blanks between tokens mean nothing:
//
//	format   = [ call { "|" call } { "or" call } ]
//	call     = name [ "(" [ argument { "," argument } ] ")" ]
//	argument = [ name "=" ] ( integer | string )

// betweenBars matches up to a "|" that is outside quotes.
var betweenBars = regexp.MustCompile(`(?:"(?:\\.|[^"\\])*"|` + "`[^`]*`" + `|[^|])*`)

// Split cuts a format at each "|" outside quotes, and trims the parts. It does not parse them, so they need not be steps.
func Split(format string) []string {
	return slice.Map(betweenBars.FindAllString(format, -1), trimBlanks)
}

// ParseCalls returns the steps of a format. It checks only their syntax, and
// does not expand names. Errors are of type [*Error].
func ParseCalls(format string) (calls []Call, _ error) {
	s := &scanner{rest: format}
	for s.advance(0); s.rest != ""; {
		isOr := calls != nil && s.rest[:nameLength(s.rest)] == "or"
		if isOr {
			s.name()
		} else if calls != nil && !s.accept("|") {
			s.expected(`"|" or "or" between steps`)
		}
		calls = append(calls, s.call(isOr))
	}
	if s.err != nil {
		return nil, s.err
	}
	return calls, nil
}

// A scanner always stands at a token or at the end, never at a blank. It keeps its first error, and is at the end then.
type scanner struct {
	rest   string
	offset int // characters before rest
	err    error
}

// advance consumes and returns a token of size bytes.
func (s *scanner) advance(size int) string {
	token, rest := s.rest[:size], strings.TrimLeft(s.rest[size:], blanks)
	s.offset += utf8.RuneCountInString(s.rest[:len(s.rest)-len(rest)])
	s.rest = rest
	return token
}

func (s *scanner) accept(token string) bool {
	found := strings.HasPrefix(s.rest, token)
	if found {
		s.advance(len(token))
	}
	return found
}

func (s *scanner) fail(message string) {
	s.rest, s.err = "", cmp.Or[error](s.err, &Error{s.offset, message})
}

func (s *scanner) expected(what string) {
	if s.rest != "" {
		s.fail(fmt.Sprintf("expected %s, not %.1q", what, s.rest))
	} else {
		s.fail("expected " + what + ", but the format ends")
	}
}

func (s *scanner) call(followsOr bool) Call {
	c := Call{Or: followsOr, offset: s.offset}
	if c.Name = s.name(); c.Name == "" {
		s.expected("the name of a step")
	}
	if !s.accept("(") || s.accept(")") {
		return c
	}
	for more, named := true, false; more; more = s.accept(",") {
		arg, ahead := Argument{}, *s
		if name := ahead.name(); name != "" && ahead.accept("=") {
			arg.Name, named, *s = name, true, ahead
		} else if named {
			s.fail("name this argument, since it follows a named one")
		}
		arg.Value = s.value()
		c.Arguments = append(c.Arguments, arg)
	}
	if !s.accept(")") {
		s.expected(`"," or ")"`)
	}
	return c
}

// value consumes a whole number, or a string with its quotes.
func (s *scanner) value() string {
	if digits, rest := cutDigits(strings.TrimPrefix(s.rest, "-")); digits != "" {
		return s.advance(len(s.rest) - len(rest))
	}
	switch quoted, err := strconv.QuotedPrefix(s.rest); {
	case nameLength(s.rest) > 0:
		s.fail(fmt.Sprintf("a string needs quotes: write %q", s.rest[:nameLength(s.rest)]))
	case strings.IndexAny(s.rest, "\"`") != 0:
		s.expected("a whole number, or a string in double quotes or backquotes")
	case err != nil:
		s.fail("this string is not closed or has a bad escape; in backquotes, a backslash stands for itself")
	default:
		return s.advance(len(quoted))
	}
	return ""
}

// name consumes a name, or returns "" if none is next.
func (s *scanner) name() string { return s.advance(nameLength(s.rest)) }

func isName(s string) bool { return s != "" && nameLength(s) == len(s) }

func nameLength(s string) int {
	for i, r := range s {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return i
		}
	}
	return len(s)
}

// A Call is one step of a format as it is written, for programs that change formats.
type Call struct {
	Name      string // of a step, or of a named formatter
	Arguments []Argument
	Or        bool // it follows "or", and not "|"

	offset int
}

// An Argument is one argument of a [Call].
type Argument struct {
	Name  string // empty if it is given by position
	Value string // as it is written: a number, or a string with its quotes
}

// String returns the call in the format language.
func (c Call) String() string {
	if len(c.Arguments) == 0 {
		return c.Name
	}
	arguments := slice.Map(c.Arguments, func(a Argument) string { return strings.TrimPrefix(a.Name+"="+a.Value, "=") })
	return c.Name + "(" + strings.Join(arguments, ", ") + ")"
}

// Join returns the format that has these steps. It is the reverse of [ParseCalls].
func Join(calls []Call) string {
	var format strings.Builder
	for i, c := range calls {
		if c.Or {
			format.WriteString(" or ")
		} else if i > 0 {
			format.WriteString(" | ")
		}
		format.WriteString(c.String())
	}
	return format.String()
}

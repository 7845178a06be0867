package formatter

import (
	"cmp"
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

func (s *scanner) fail(offset int, format string, operands ...any) {
	s.rest, s.err = "", cmp.Or(s.err, errorAt(offset, format, operands...))
}

func (s *scanner) expected(what string) {
	if found, _ := utf8.DecodeRuneInString(s.rest); s.rest != "" {
		s.fail(s.offset, "expected %s, not %q", what, string(found))
	} else {
		s.fail(s.offset, "expected %s, but the format ends", what)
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
		arg, value := s.argument()
		if named && arg.Name == "" {
			s.fail(value.offset, "name this argument, since it follows a named one")
		}
		named = arg.Name != ""
		c.Arguments, c.literals = append(c.Arguments, arg), append(c.literals, value)
	}
	if !s.accept(")") {
		s.expected(`"," or ")"`)
	}
	return c
}

func (s *scanner) argument() (arg Argument, value literal) {
	offset, ahead := s.offset, *s
	if name := ahead.name(); name != "" && ahead.accept("=") {
		arg.Name, *s = name, ahead
	}
	start := s.rest
	value = s.literal()
	value.offset = offset
	arg.Value = trimBlanks(strings.TrimSuffix(start, s.rest))
	return arg, value
}

func (s *scanner) literal() literal {
	offset := s.offset
	if strings.HasPrefix(s.rest, `"`) || strings.HasPrefix(s.rest, "`") {
		token, err := strconv.QuotedPrefix(s.rest)
		if err != nil {
			s.fail(offset, "this string is not closed or has a bad escape; in backquotes, a backslash stands for itself")
		}
		text, _ := strconv.Unquote(s.advance(len(token))) // the token has been checked
		return literal{quoted: true, text: text}
	}
	if word := s.name(); word != "" {
		s.fail(offset, "a string needs quotes: write %q", word)
	}
	digits, rest := cutDigits(strings.TrimPrefix(s.rest, "-"))
	if digits == "" {
		s.expected("a whole number, or a string in double quotes or backquotes")
		return literal{}
	}
	number, err := strconv.ParseInt(s.advance(len(s.rest)-len(rest)), 10, 32)
	if err != nil {
		s.fail(offset, "this number is too large")
	}
	return literal{number: int(number)}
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

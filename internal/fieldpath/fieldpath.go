// Package fieldpath parses the paths by which views, dispatch and diff name fields.
//
//	expression = term { "or" term }
//	term       = path | function "(" expression { "," expression } ")"
//	path       = [ "/" ] step { "/" step }
//	step       = ( name | "." | ".." ) { "[" condition "]" }
//	condition  = path "=" ( value { "," value } | "/" path ) | expression "<0" | "not(" condition ")"
package fieldpath

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/internal/xmlscan"
)

// A Path leads to elements or to a field.
type Path struct {
	FromRoot bool // it starts with "/"
	Steps    []Step
}

// isName reports whether p is one name and nothing else.
func (p Path) isName() bool { return !p.FromRoot && len(p.Steps) == 1 && p.Steps[0].Conditions == nil }

// A Step is a name such as cbc:ID or @unit, or "." or "..".
type Step struct {
	Name       string
	Conditions []Condition // all must hold
}

// A Condition asks whether its subject has one of the Values, or that of Other. With neither, it asks whether the subject is negative.
type Condition struct {
	Not     bool
	Subject Expression
	Values  []string
	Other   *Path
}

// An Expression is a path, or a function with its arguments.
type Expression struct {
	Path      Path
	Function  string // "" for a path, and [Or] for alternatives
	Arguments []Expression
}

// Or is the Function of "A or B".
const Or = "or"

// Holds takes a condition that has Values, and the texts of its subject. Blanks around a text do not count, and no text is "".
func (c Condition) Holds(texts []string) bool {
	matches := func(text string) bool { return slices.Contains(c.Values, strings.TrimSpace(text)) }
	return c.Not != (slices.ContainsFunc(texts, matches) || len(texts) == 0 && matches(""))
}

// Parse reads a text that is one path.
func Parse(text string) (Path, error) { return whole(&parser{rest: text}, (*parser).path) }

// ParseExpression reads a text that is one expression. It does not check the names of functions.
func ParseExpression(text string) (Expression, error) {
	return whole(&parser{rest: text}, (*parser).expression)
}

const maxDepth = 20

// A parser accepts nothing after its first error.
type parser struct {
	rest     string
	depth    int
	isSimple bool // see ParseSimple
	err      error
}

func (p *parser) next() string { return strings.TrimLeft(p.rest, " \t\r\n") }

func (p *parser) accept(token string) bool {
	rest, found := strings.CutPrefix(p.next(), token)
	if found = found && p.err == nil; found {
		p.rest = rest
	}
	return found
}

func (p *parser) require(isThere bool, what string) {
	switch rest := p.next(); {
	case isThere || p.err != nil:
	case rest == "":
		p.err = fmt.Errorf("expected %s, but the text ends", what)
	default:
		p.err = fmt.Errorf("expected %s at %.20q", what, rest)
	}
}

// whole reads one item, which must be all of the text.
func whole[T any](p *parser, read func(*parser) T) (T, error) {
	item := read(p)
	p.require(p.next() == "", "the end")
	return item, p.err
}

// list reads items with commas between them.
func list[T any](p *parser, read func() T) (items []T) {
	for more := true; more; more = p.accept(",") {
		items = append(items, read())
	}
	return items
}

// word takes the text up to one of some characters.
func (p *parser) word(ends string) string {
	text := p.next()
	n := strings.IndexAny(text, ends)
	if n < 0 {
		n = len(text)
	}
	p.rest = text[n:]
	return strings.TrimSpace(text[:n])
}

const nameEnds = "/[](),=< \t\r\n"

func (p *parser) expression() Expression {
	terms := []Expression{p.term()}
	for ahead := *p; p.err == nil && ahead.word(nameEnds) == Or; ahead = *p {
		*p = ahead
		terms = append(terms, p.term())
	}
	if len(terms) == 1 {
		return terms[0]
	}
	return Expression{Function: Or, Arguments: terms}
}

func (p *parser) term() Expression {
	p.depth++
	defer func() { p.depth-- }()
	p.require(p.depth <= maxDepth, "fewer brackets within each other")
	ahead := *p
	call := Expression{Function: ahead.word(nameEnds)}
	if call.Function == "" || call.Function == Or || !ahead.accept("(") {
		return Expression{Path: p.path()}
	}
	*p = ahead
	call.Arguments = list(p, p.expression)
	p.require(p.accept(")"), `")"`)
	return call
}

func (p *parser) path() Path {
	path := Path{FromRoot: p.accept("/")}
	for more := true; more; more = !strings.HasPrefix(p.rest, " ") && p.accept("/") {
		ahead := *p
		step := Step{Name: ahead.word(nameEnds)}
		p.require(step.Name == "." || step.Name == ".." || xmlscan.IsName(strings.TrimPrefix(step.Name, "@")), "a name")
		p.require(!p.isSimple || step.Name != "..", "a name, since this path cannot go up,")
		for p.rest = ahead.rest; p.accept("["); p.require(p.accept("]"), `"]"`) {
			step.Conditions = append(step.Conditions, p.condition())
		}
		path.Steps = append(path.Steps, step)
	}
	return path
}

func (p *parser) condition() (c Condition) {
	start := p.next()
	c.Not = p.accept("not(")
	c.Subject = p.expression()
	isPath := c.Subject.Function == ""
	switch {
	case p.accept("<"):
		p.require(p.accept("0"), "0")
	case !isPath || !p.accept("="):
		p.require(false, "a condition such as [PARVW=WE] or [NETWR<0]")
	case strings.HasPrefix(p.next(), "/"):
		c.Other = new(p.term().Path) // as a term, it counts towards maxDepth
	default:
		c.Values = list(p, p.value)
	}
	if p.isSimple && p.err == nil && (c.Values == nil || c.Subject.Path.FromRoot) {
		p.err = fmt.Errorf("here a condition can only compare a field below its step with values, unlike the one at %.20q", start)
	}
	p.require(!c.Not || p.accept(")"), `")"`)
	return c
}

func (p *parser) value() string {
	rest := p.next()
	if rest == "" || rest[0] != '"' && rest[0] != '\'' {
		value := p.word(",])")
		if p.err == nil && (strings.Contains(value, "=") || strings.Contains(value, " or ") || strings.Contains(value, " and ")) {
			p.err = fmt.Errorf("%q is no value; write [A=1,2] for either value, [A=1][B=2] for both conditions, or put it in quotes", value)
		}
		return value
	}
	if value, after, isClosed := strings.Cut(rest[1:], rest[:1]); isClosed {
		p.rest = after
		return value
	}
	p.require(false, "a closing "+strconv.Quote(rest[:1]))
	return ""
}

// Follow returns what find has for a step, or nil, and the conditions that are still to be met. A key such as NAME[FIELD=VALUE] takes its own.
func Follow[T any](step Step, find func(key string) *T) (*T, []Condition) {
	for i, c := range step.Conditions {
		if field := c.Subject.Path; !c.Not && len(c.Values) == 1 && field.isName() {
			if found := find(step.Name + "[" + field.Steps[0].Name + "=" + c.Values[0] + "]"); found != nil {
				return found, slices.Delete(slices.Clone(step.Conditions), i, i+1)
			}
		}
	}
	return find(step.Name), step.Conditions
}

// ParseSimple is [Parse] for a path that only leads down, and whose conditions [Condition.Holds] can answer.
func ParseSimple(text string) (Path, error) {
	return whole(&parser{rest: text, isSimple: true}, (*parser).path)
}

// ParseList reads simple paths with commas between them.
func ParseList(text string) ([]Path, error) {
	return whole(&parser{rest: text, isSimple: true}, func(p *parser) []Path { return list(p, p.path) })
}

// CutAssignment splits PATH=VALUE at the "=" that follows a simple path. The value is not changed.
func CutAssignment(text string) (path, value string, err error) {
	p := &parser{rest: text, isSimple: true}
	p.path()
	path = strings.TrimSpace(strings.TrimSuffix(text, p.rest))
	p.require(p.accept("="), `"=" after the path`)
	return path, p.rest, p.err
}

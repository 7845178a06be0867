package metadata

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/slice"
)

// block is the style of lines, as opposed to brackets.
const block yaml.Style = 0

const indentStep = 2

// YAML returns the mapping's text, with one line for each field.
func (s *Spec) YAML() string { return writeYAML(s.node(), indentStep) }

// Entry returns the element's key and its [ElementSpec.Value]. The document element has no key.
func (e *ElementSpec) Entry() string {
	if e.Name == "" {
		return e.Value()
	}
	return writeLine(newText(e.Name)) + ": " + e.Value()
}

// Value returns what follows the element's key, on one line, with "…" for its children.
func (e *ElementSpec) Value() string {
	if len(e.Children) == 0 && len(e.Derive) == 0 {
		return writeLine(e.node())
	}
	own := e.writeGuess()
	own.Children, own.Derive = nil, nil
	entries := encodeKeys(elementKeys, reflect.ValueOf(own))
	if len(e.Children) > 0 {
		entries = append(entries, entry{newText(elementsKey), newText("…")})
	}
	return writeLine(newMap(yaml.FlowStyle, entries...))
}

func writeLine(n node) string { return strings.TrimSuffix(writeYAML(n, indentStep), "\n") }

// writeYAML is the reverse of readYAML.
func writeYAML(n node, indent int) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(indent)
	_ = encoder.Encode(styled(*n.Node, false)) // it refuses only text that is not UTF-8
	_ = encoder.Close()
	return maskPattern.ReplaceAllStringFunc(reveal(text.String()), unmasker.Replace)
}

// styled returns a copy of n that is ready to be written.
func styled(n yaml.Node, inFlow bool) *yaml.Node {
	if n.Kind == yaml.ScalarNode {
		n.Value = strings.ReplaceAll(strings.ToValidUTF8(n.Value, "\uFFFD"), opening, escapedOpening)
		n.Style = quotesFor(n.Value, n.Style, inFlow)
		if n.Style != 0 {
			n.Tag = textTag
		}
	}
	inFlow = inFlow || n.Style&yaml.FlowStyle != 0
	n.Content = slice.Map(n.Content, func(inner *yaml.Node) *yaml.Node { return styled(*inner, inFlow) })
	return &n
}

// quotesFor keeps a text on one line, unless it was a block. Where the library would add single quotes, it prefers
// double ones, as in "@SEGMENT", if they need no escapes.
func quotesFor(text string, style yaml.Style, inFlow bool) yaml.Style {
	isBlock := style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	switch {
	case isBlock && strings.TrimSpace(text) == strings.TrimSuffix(text, "\n"): // the library writes other blocks wrongly
		return yaml.LiteralStyle
	case isBlock || text == "" || text == "<<" || strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) && r != '\uFDD0' && r != '\uFDD1' }):
		return yaml.DoubleQuotedStyle
	case style != 0 || strings.ContainsAny(text, `"\`):
		return style
	case strings.ContainsAny(text[:1], "@-") || strings.Contains(text, ": ") || inFlow && strings.ContainsAny(text, ",:[]{}?"):
		return yaml.DoubleQuotedStyle
	}
	return style
}

// Edit returns source, the bytes of a mapping's file, with what change does to its Spec. Only the entries concerned
// are written again. Comments, parameters, the encoding and all other lines stay. The result has been parsed, and says what was wanted.
func Edit(file string, source []byte, options Options, change func(*Spec) error) ([]byte, error) {
	m, err := Parse(file, source, options)
	if err != nil {
		return nil, err
	}
	wanted := m.Spec()
	if err := change(wanted); err != nil {
		return nil, err
	}
	text, _ := Text(source)
	written, _ := readYAML(text) // Parse has found no error in either
	edited, err := encodeLike(source, patch(text, written, merge(written, m.spec.node(), wanted.node())))
	if err != nil {
		return nil, fmt.Errorf("edit %s: %w", file, err)
	}
	if m, err = Parse(file, edited, options); err != nil {
		return nil, err
	}
	if !m.spec.node().equal(wanted.node()) {
		return nil, &Error{File: file, Message: "this change cannot be made in the text; make it by hand"}
	}
	return edited, nil
}

// SetFormat is [Edit] for the format of the element at path. The format replaces a fixed value.
func SetFormat(file string, source []byte, options Options, path, format string) ([]byte, error) {
	return Edit(file, source, options, func(s *Spec) error {
		e := s.Find(path)
		if e == nil {
			return &Error{File: file, Message: fmt.Sprintf("there is no element %q", path)}
		}
		e.Format = cmp.Or(strings.TrimSpace(format), defaultFormat)
		e.Fixed, e.Guess = formatter.Value{}, false
		e.readGuess()
		return nil
	})
}

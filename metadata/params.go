package metadata

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/token"
)

const (
	opening        = "${"  // of a parameter
	escapedOpening = "$${" // stands for a literal ${
)

var (
	referencePattern = regexp.MustCompile(`\$?\$\{(?:([A-Za-z_][\w.-]*)\})?`)
	maskPattern      = regexp.MustCompile(`\x{FFFF}\d+\x{FFFF}`)
)

// A reference is one ${NAME} in the source.
type reference struct {
	name   string // empty if no name and } follow the opening
	text   string // as written
	offset int
}

// A template is a mapping's text with each reference behind a unique mask. To
// YAML a mask is a word, where the braces of ${NAME} would be structure.
type template struct {
	source     string
	masked     string
	references map[string]reference // by mask
	params     map[string]string
}

// fillParams returns source with its parameters filled in, and its YAML.
// Values change only the scalars that name them, and no line moves.
func fillParams(source string, params map[string]string) (string, *node, error) {
	t := newTemplate(source, params)
	top, err := readYAML(t.masked)
	if err != nil || len(t.references) == 0 {
		return source, top, err
	}
	var edits []string // pairs of old and new text
	var filled []*node
	for _, scalar := range top.scalars() {
		if !maskPattern.MatchString(scalar.text) {
			continue
		}
		if err := t.checkReferences(scalar); err != nil {
			return "", nil, err
		}
		edits = append(edits, t.edits(scalar)...)
		scalar.text = t.fill(scalar.text)
		filled = append(filled, scalar)
	}
	text := strings.NewReplacer(edits...).Replace(t.masked)
	text = maskPattern.ReplaceAllStringFunc(text, func(mask string) string { return t.references[mask].text }) // in comments

	// Reading the result as Parse would read it again proves that the edits did what they should.
	again, err := readYAML(newTemplate(text, nil).masked)
	reread, _ := Text([]byte(text))
	if len(filled) > 0 && (err != nil || reread != text || !sameContent(top, again)) {
		return "", nil, firstMultiline(filled).errorf("a parameter's value does not fit here; write this text on one line, in quotes")
	}
	return text, again, err
}

func newTemplate(source string, params map[string]string) *template {
	t := &template{source: source, references: map[string]reference{}, params: params}
	var masked strings.Builder
	done := 0
	for _, match := range referencePattern.FindAllStringSubmatchIndex(source, -1) {
		ref := reference{text: source[match[0]:match[1]], offset: match[0]}
		if strings.HasPrefix(ref.text, escapedOpening) {
			continue
		}
		if match[2] >= 0 {
			ref.name = source[match[2]:match[3]]
		}
		mask := fmt.Sprintf("\uFFFF%0*d\uFFFF", len(ref.text)-2, len(t.references)) // as wide as ref, to keep columns
		t.references[mask] = ref
		masked.WriteString(source[done:match[0]])
		masked.WriteString(mask)
		done = match[1]
	}
	t.masked = masked.String() + source[done:]
	return t
}

func (t *template) checkReferences(scalar *node) error {
	for _, mask := range maskPattern.FindAllString(scalar.text, -1) {
		ref := t.references[mask]
		value, given := t.params[ref.name]
		var problem string
		switch {
		case ref.name == "":
			problem = "write a parameter as ${NAME}, or $${ for a literal ${"
		case !given:
			return &Error{Position: positionOf(t.source, ref.offset), Message: "parameter " + ref.name + " has no value", Parameter: ref.name}
		case !utf8.ValidString(value) || strings.ContainsRune(value, 0):
			problem = fmt.Sprintf("the value of parameter %s must be UTF-8 text without U+0000", ref.name)
		default:
			continue
		}
		return positionOf(t.source, ref.offset).errorf("%s", problem)
	}
	return nil
}

// fill replaces each mask in text with its parameter's value.
func (t *template) fill(text string) string {
	return maskPattern.ReplaceAllStringFunc(text, func(mask string) string { return t.params[t.references[mask].name] })
}

// edits returns the pairs of old and new text that fill a scalar in. It is
// written again if its source can be derived from its text, else filled in place.
func (t *template) edits(scalar *node) []string {
	text := escapeOpenings(scalar.text)
	old := text
	write := func(text string) string { return yamlText(text, scalar.layout) }
	escape := func(value string) string { return value }
	switch scalar.token {
	case token.SingleQuoteType:
		old, write = singleQuoted(text), quoted
		escape = func(value string) string { return unwrap(singleQuoted(value)) }
	case token.DoubleQuoteType:
		old, write = `"`+text+`"`, quoted
		escape = func(value string) string { return unwrap(doubleQuoted(value)) }
	case token.LiteralType, token.FoldedType:
		old = ""
	}
	if old != "" && strings.Contains(t.masked, old) {
		return []string{old, write(t.fill(scalar.text))}
	}
	var edits []string
	for _, mask := range maskPattern.FindAllString(scalar.text, -1) {
		edits = append(edits, mask, escape(escapeOpenings(t.fill(mask))))
	}
	return edits
}

// firstMultiline returns the first of the filled scalars that is not written on one line, as only those can fail.
func firstMultiline(filled []*node) *node {
	for _, scalar := range filled {
		if scalar.start == 0 {
			return scalar
		}
	}
	return filled[0]
}

// sameContent reports whether a and b differ at most in layout and quoting.
func sameContent(a, b *node) bool {
	return a.kind == b.kind && a.text == b.text &&
		slices.EqualFunc(a.items, b.items, sameContent) &&
		slices.EqualFunc(a.entries, b.entries, func(a, b entry) bool {
			return sameContent(a.key, b.key) && sameContent(a.value, b.value)
		})
}

func unwrap(quoted string) string { return quoted[1 : len(quoted)-1] }

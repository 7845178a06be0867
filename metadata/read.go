package metadata

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// readYAML parses the one YAML document in text. Its parameters are masked.
func readYAML(text string) (node, error) {
	top, err := readStrictly(text)
	if err != nil {
		if mended, err := readStrictly(mend(text)); err == nil {
			return mended, nil
		}
	}
	return top, err
}

func readStrictly(text string) (top node, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(hide(maskParams(text))))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && top.Node == nil:
			return top, Position{1, 1}.errorf("the mapping is empty; it needs name: and one of idoc:, document: and records:")
		case errors.Is(err, io.EOF):
			return top, top.walk(checkNode)
		case err != nil:
			return top, syntaxError(decoder, err, text)
		}
		switch body := (node{document.Content[0]}); {
		case body.isEmpty():
		case top.Node != nil:
			return top, Position{body.Line, 1}.errorf("a file holds one YAML document; put each mapping in a file of its own")
		default:
			top = body
		}
	}
}

const noAnchors = "anchors, aliases and merges are not supported; write the value out, or quote text that starts with & or *"

// checkNode refuses the YAML features that mappings do not use, and gives a text its own characters back.
func checkNode(n node) error {
	n.Value = strings.ReplaceAll(reveal(n.Value), escapedOpening, opening)
	switch {
	case n.Anchor != "" || n.Kind == yaml.AliasNode:
		return n.errorf(noAnchors)
	case n.Style&yaml.TaggedStyle != 0:
		return n.errorf("tags are not supported; quote text that starts with !")
	case strings.ContainsRune(n.Value, 0):
		return n.errorf("PostgreSQL cannot store the character U+0000; remove it")
	}
	for _, e := range n.entries() {
		switch {
		case e.key.Tag == "!!merge":
			return e.key.errorf(noAnchors)
		case !e.key.isText() || e.key.isEmpty():
			return e.key.errorf("expected a name before the colon")
		case e.value.isEmpty() && n.isFlow() && strings.Contains(e.key.Value, ":"):
			return e.key.errorf("put a blank after the colon of a key, and put text that has a comma in single quotes")
		case e.value.isEmpty():
			e.value.Line, e.value.Column = e.key.Line, e.key.Column
		}
	}
	return checkKeysDiffer(n)
}

func checkKeysDiffer(n node) error {
	lines := map[string]int{}
	for _, e := range n.entries() {
		if line, ok := lines[e.key.Value]; ok {
			return e.key.errorf("%s is already given on line %d; remove one of them", e.key.Value, line)
		}
		lines[e.key.Value] = e.key.Line
	}
	return nil
}

var (
	messagePrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)
	// unclosedPattern matches the problems that are best shown where their bracket, quote or key starts.
	unclosedPattern = regexp.MustCompile(`expected '[,:]'|unexpected end of stream`)
)

func syntaxError(decoder *yaml.Decoder, err error, text string) error {
	problem := messagePrefix.ReplaceAllString(err.Error(), "")
	at := markOf(decoder, "parser", "problem_mark")
	if strings.HasPrefix(problem, "unknown anchor") {
		return markOf(decoder, "event", "start_mark").errorf(noAnchors)
	} else if unclosedPattern.MatchString(problem) {
		at = markOf(decoder, "parser", "context_mark")
	}
	advice := "check the indentation, and put text with special characters in single quotes"
	switch before, _, pasted := strings.Cut(text, "\u00A0"); {
	case strings.HasPrefix(text[offsetOf(text, at):], "@"):
		advice = `quote an attribute's name, as in "@SEGMENT"`
	case strings.HasPrefix(text[offsetOf(text, at):], "\t"):
		advice = "indent with spaces, not with tabs"
	case strings.HasPrefix(strings.TrimSpace(text), "```"):
		advice = "remove the Markdown fence (```) around it"
	case pasted:
		advice = fmt.Sprintf("line %d has a no-break space, which YAML does not count as a space; also %s", strings.Count(before, "\n")+1, advice)
	}
	return at.errorf("not valid YAML: %s; %s", problem, advice)
}

// markOf reads a position from the decoder's private fields, because its errors have no column and often a wrong line.
// TestErrors fails if another version of the library renames them.
func markOf(decoder *yaml.Decoder, part, name string) Position {
	mark := reflect.ValueOf(decoder).Elem().FieldByName("parser").Elem().FieldByName(part).FieldByName(name)
	return Position{int(mark.FieldByName("line").Int()) + 1, int(mark.FieldByName("column").Int()) + 1}
}

const (
	opening        = "${"  // of a parameter
	escapedOpening = "$${" // stands for a literal ${
)

// The braces of ${NAME} would be structure to YAML. So they are masked by two characters that Unicode reserves for such use.
var (
	referencePattern = regexp.MustCompile(`\$\{(?:[A-Za-z_][\w.-]*\})?`)
	maskPattern      = regexp.MustCompile(`\$\x{FDD0}(?:([\w.-]+)\x{FDD1})?`)
	masker           = strings.NewReplacer("{", "\uFDD0", "}", "\uFDD1")
	unmasker         = strings.NewReplacer("\uFDD0", "{", "\uFDD1", "}")
)

func maskParams(text string) string {
	parts := strings.Split(text, escapedOpening)
	for i, part := range parts {
		parts[i] = referencePattern.ReplaceAllStringFunc(part, masker.Replace)
	}
	return strings.Join(parts, escapedOpening)
}

// fillParams returns source with its parameters filled in, and its YAML, which keeps the positions of source.
func fillParams(source string, params map[string]string) (string, node, error) {
	top, err := readYAML(source)
	if err != nil {
		return "", top, err
	}
	var first node
	err = top.walk(func(n node) (err error) {
		if maskPattern.MatchString(n.Value) {
			first = cmp.Or(first, n)
			err = fill(n, source, params)
		}
		return err
	})
	if err != nil || first.Node == nil {
		return source, top, err
	}
	if err := top.walk(checkKeysDiffer); err != nil {
		return "", top, err
	}
	unfilled, _ := readYAML(source)
	filled := patch(source, unfilled, top)
	if again, err := readYAML(filled); err != nil || !again.equal(top) {
		return "", top, first.errorf("a parameter's value does not fit here; write this text on one line, in quotes")
	}
	return filled, top, nil
}

// fill replaces each mask in a text of source by its parameter's value.
func fill(n node, source string, params map[string]string) error {
	for _, mask := range maskPattern.FindAllStringSubmatch(n.Value, -1) {
		name := mask[1]
		value, given := params[name]
		if given && utf8.ValidString(value) && !strings.ContainsRune(value, 0) {
			continue
		}
		masked := maskParams(source)
		start := offsetOf(masked, n.position())
		at := positionOf(masked, start+max(strings.Index(masked[start:], mask[0]), 0))
		switch {
		case name == "":
			return at.errorf("write a parameter as ${NAME}, or $${ for a literal ${")
		case !given:
			return &Error{Position: at, Message: "parameter " + name + " has no value", Parameter: name}
		}
		return at.errorf("the value of parameter %s must be UTF-8 text without U+0000", name)
	}
	n.Tag = textTag
	n.Value = maskPattern.ReplaceAllStringFunc(n.Value, func(mask string) string { return params[strings.Trim(mask, "$\uFDD0\uFDD1")] })
	return nil
}

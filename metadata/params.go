package metadata

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"
)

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

package metadata

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/idocdb/formatter"
)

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

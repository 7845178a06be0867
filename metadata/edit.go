package metadata

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/idocdb/formatter"
)

// Edit returns source, the bytes of a mapping's file, with what change does to
// its Spec. Only the lines concerned differ: comments, layout, line ends, the
// encoding and parameters stay. The result has been parsed, and says what was wanted.
//
// A change may add namespaces, and add, remove, reorder or alter elements. It
// may not alter derived columns or the other keys of the top level.
func Edit(file string, source []byte, options Options, change func(*Spec) error) ([]byte, error) {
	m, err := Parse(file, source, options)
	if err != nil {
		return nil, err
	}
	wanted := m.Spec()
	if err := change(wanted); err != nil {
		return nil, err
	}
	edited, err := recode(source, func(text string) (string, error) { return rewrite(text, m.spec, wanted) })
	if err != nil {
		return nil, fmt.Errorf("edit %s: %w", file, err)
	}
	if m, err = Parse(file, edited, options); err != nil {
		return nil, err
	}
	if m.spec.YAML() != wanted.YAML() {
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
		e.Fixed = formatter.Value{}
		return nil
	})
}

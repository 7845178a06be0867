package codec

import (
	"encoding/json"
	"fmt"
	"slices"

	"example.com/idocdb/internal/charset"
)

// Style is the markup that a whole message has in common. The writer follows it, so that residues need not repeat it. It
// is stored as JSON, and does not depend on the mapping's elements. Goroutines may share one.
type Style struct {
	Form     Form   `json:"form"`
	Encoding string `json:"encoding,omitempty"`
	Newline  string `json:"newline,omitempty"` // ends a record, in the forms that have them
	xmlStyle
	flatStyle

	charset        charset.Charset
	writesRequired bool
}

// WithRequiredWrappers returns the style in which a required wrapper is written wherever its parent is, even empty.
// It is for the output of documents that were authored in SQL, where no residue can say that an empty element is there.
func (s *Style) WithRequiredWrappers() *Style {
	style := *s
	style.writesRequired = true
	return &style
}

// Charset returns the encoding of the message.
func (s *Style) Charset() charset.Charset { return s.charset }

// ContentType returns the media type of a message in this style.
func (s *Style) ContentType() string {
	if s.Form == XML {
		return "text/xml; charset=" + s.charset.String()
	}
	return "text/plain; charset=" + s.charset.String()
}

// Style parses a stored style.
func (c *Coder) Style(stored []byte) (_ *Style, err error) {
	if s := c.styles[string(stored)]; s != nil {
		return s, nil
	}
	s := new(Style)
	if err := json.Unmarshal(stored, s); err != nil {
		return nil, fmt.Errorf("the message's style is damaged: %w", err)
	}
	if s.charset, err = charset.Lookup(s.Encoding); err != nil {
		return nil, err
	}
	s.prepare()
	if c.styles == nil || len(c.styles) > 100 {
		c.styles = map[string]*Style{}
	}
	c.styles[string(stored)] = s
	return s, nil
}

// counter finds the most frequent value. It counts only the first eight distinct values.
type counter[T comparable] struct {
	values [8]T
	counts [8]int
}

func (c *counter[T]) add(value T) {
	for i := range c.counts {
		if c.counts[i] == 0 {
			c.values[i] = value
		} else if c.values[i] != value {
			continue
		}
		c.counts[i]++
		return
	}
}

// mostFrequent returns the earliest of the most frequent values, or fallback if none was added.
func (c *counter[T]) mostFrequent(fallback T) T {
	if most := slices.Max(c.counts[:]); most > 0 {
		return c.values[slices.Index(c.counts[:], most)]
	}
	return fallback
}

package web

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// The sizes of a page. The largest is the default of a list that is usually wanted whole.
const (
	UsualPage   = 50
	LargestPage = 1000
)

// Refuse fails the request because a parameter is invalid, and says what it must be.
func (r *Request) Refuse(name, want string) { r.Check(BadRequest("%s must be %s", name, want)) }

// Text returns a parameter, or "".
func (r *Request) Text(name string) string {
	text := r.Form.Get(name)
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		r.Refuse(name, "text in UTF-8")
	}
	return text
}

// Number returns 0 for a parameter that is absent.
func (r *Request) Number(name string) int64 {
	n, err := strconv.ParseInt(r.Text(name), 10, 64)
	if r.Text(name) != "" && (err != nil || n < 0) {
		r.Refuse(name, "a whole number")
	}
	return n
}

// PathID returns the {id} of the request's path.
func (r *Request) PathID() int64 {
	id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if err != nil || id < 1 {
		r.Refuse("an id", "a positive whole number")
	}
	return id
}

// Limit returns the size of a page.
func (r *Request) Limit(otherwise int) int {
	if r.Text("limit") == "" {
		return otherwise
	}
	limit := r.Number("limit")
	if limit < 1 || limit > LargestPage {
		r.Refuse("limit", "from 1 to "+strconv.Itoa(LargestPage))
	}
	return int(limit)
}

// time reads a time, or a date or a time without a zone, which are taken as UTC.
func (r *Request) time(name string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.Parse(layout, r.Text(name)); err == nil {
			return t
		}
	}
	if r.Text(name) != "" {
		r.Refuse(name, "like 2026-01-31 or 2026-01-31T08:15:00Z")
	}
	return time.Time{}
}

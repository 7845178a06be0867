package record

import "time"

// Selection chooses documents. A document must match every field that is set. The zero value chooses all, but not for erasing.
type Selection struct {
	All  bool // confirms that everything is meant if nothing else is set
	IDs  []int64
	Type string // a mapping's name, or its IDoc type
	// Where is an SQL condition on the type's table document. It runs with the
	// caller's rights, so it must not come from anyone who has fewer rights.
	Where string
}

// IsNarrowed reports whether the selection names documents, and does not stand for all.
func (sel Selection) IsNarrowed() bool { return sel.IDs != nil || sel.Type != "" || sel.Where != "" }

// IsEmpty reports whether the selection has no field set.
func (sel Selection) IsEmpty() bool { return !sel.All && !sel.IsNarrowed() }

// RejectFilter selects rejects, in the order of their ids. The zero value selects all, but not for erasing.
type RejectFilter struct {
	All     bool // confirms that everything is meant if nothing else is set
	IDs     []int64
	Mapping string // a mapping's name, or its IDoc type
	Reason  Reason
	Path    string
	// Exact selects one group of rejects: an empty Mapping, Reason or Path then matches only itself.
	Exact    bool
	IDocType string    // with Exact and no Mapping: the type that they have, if any
	Before   time.Time // if set, only those that first arrived before it
	After    int64     // only higher ids
	Through  int64     // if set, no higher ids
	Limit    int       // 0 for no limit
}

// IsEmpty reports whether the filter neither narrows the rejects by what they are, nor says All.
func (f RejectFilter) IsEmpty() bool {
	return !f.All && f.IDs == nil && f.Mapping == "" && f.Reason == "" && f.Path == "" && !f.Exact && f.Before.IsZero()
}

// Search finds documents, the latest first. A document must match every field that is
// set. The time does not grow with the number of stored documents.
type Search struct {
	ID       int64
	Type     string // a mapping's name, or its IDoc type
	Key      string // a whole key, or its last part; leading zeros do not count there
	From, To time.Time
	// Fields has values that the document's own row must have, as whole values in which leading zeros do not count.
	// A name is a column, a path, an end that only one path has, or several of them joined by "|", of which one must match.
	Fields map[string]string
	After  Cursor // the Next of the page before
	Limit  int    // 1 if it is less
	// NoNumbers leaves each Number empty, which saves reading the searched fields.
	NoNumbers bool
}

// Cursor is a place in the result of a search. The empty cursor is its start, or says that there is no more.
type Cursor string

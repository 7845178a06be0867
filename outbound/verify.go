package outbound

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// Verification counts the stored documents by how they have changed since they were loaded.
type Verification struct {
	Documents int `json:"documents"`
	Intact    int `json:"intact"`  // export writes what it would have written then
	Edited    int `json:"edited"`  // it writes something else, or fails
	Missing   int `json:"missing"` // the row in the table document was deleted
	// Unchecked counts the documents that this program cannot write, because it lacks a custom step of their mapping.
	Unchecked int `json:"unchecked,omitempty"`
	// Authored counts the documents that were written in SQL. They have no digest, and are not among Documents.
	Authored int `json:"authored"`
	// Changed describes the first of the edited and missing documents.
	Changed []Changed `json:"changed"`
	// Orphans are rows that queries see and export does not.
	Orphans []record.Orphans `json:"orphans"`
}

// Clean reports whether every document is as it was loaded, and the tables hold nothing else.
func (v Verification) Clean() bool { return v.Intact == v.Documents && len(v.Orphans) == 0 }

// Changed is a document that is not as it was loaded.
type Changed struct {
	ID      int64  `json:"id"`
	Mapping string `json:"mapping"`
	Key     string `json:"key,omitempty"`
	Missing bool   `json:"missing"`
	Changes Edits  `json:"changes"`
	Note    string `json:"note,omitempty"` // why there are no changes to show
}

// Edits are the differences between a document as it was loaded, which is their inbound side, and as it is.
type Edits []finding.Finding

// MarshalJSON names the two sides was and is.
func (edits Edits) MarshalJSON() ([]byte, error) {
	type written struct {
		Path  string       `json:"path"`
		Kind  finding.Kind `json:"kind"`
		Was   string       `json:"was"`
		Is    string       `json:"is"`
		Line  int          `json:"line"`
		Row   string       `json:"row,omitempty"`
		Place string       `json:"place"`
	}
	return json.Marshal(slice.Map(edits, func(f finding.Finding) written {
		return written{strings.TrimPrefix(f.Path, finding.RootPath), f.Kind, f.Inbound, f.Outbound, f.Line, f.Row, f.Place}
	}))
}

// Verify regenerates the selected documents, checks their digests, and compares the edited ones with their originals.
func Verify(ctx context.Context, s *store.Store, sel store.Selection, options Options) (Verification, error) {
	v := Verification{Changed: []Changed{}}
	err := pg.Of(s).Snapshot(ctx, pg.Query{Selection: sel, WithMissing: true, Packed: true}, func(snapshot *pg.Snapshot) error {
		originals := originalReader{snapshot: snapshot}
		defer originals.close()
		err := regenerate(ctx, snapshot, options, func(w *written) error {
			if isChanged := v.count(w); isChanged && len(v.Changed) < maxListed {
				v.Changed = append(v.Changed, originals.describe(ctx, w))
			}
			return originals.err
		})
		if err == nil {
			v.Orphans, err = snapshot.Orphans(ctx)
		}
		return err
	})
	v.Documents = v.Intact + v.Edited + v.Missing + v.Unchecked
	return v, err
}

func (v *Verification) count(w *written) (isChanged bool) {
	before := v.Missing + v.Edited
	switch {
	case w.Digest == record.Digest{}:
		if !w.Missing {
			v.Authored++
		}
	case w.Missing:
		v.Missing++
	case w.err != nil && lacksStep(w.Mapping):
		v.Unchecked++
	case w.err != nil || record.Checksum(w.text) != w.Digest:
		v.Edited++
	default:
		v.Intact++
	}
	return v.Missing+v.Edited > before
}

func lacksStep(m *metadata.Mapping) bool {
	_, stopsWriting := m.MissingStep()
	return stopsWriting
}

func (r *originalReader) describe(ctx context.Context, w *written) Changed {
	changed := Changed{ID: w.ID, Mapping: w.Mapping.Name, Key: w.Key, Missing: w.Missing}
	if w.Missing {
		return changed
	}
	if w.err != nil {
		changed.Note = "it cannot be exported: " + w.err.Error()
		return changed
	}
	raw, found := r.find(ctx, w)
	if !found {
		changed.Note = "there is no original to compare it with"
		return changed
	}
	raw.Mapping = w.Mapping
	if a := r.coder.Decode(w.Message, w.style, raw); a.Problem == nil { // as it was loaded, after the mapping's cuts
		var text []byte
		text, r.err = r.coder.Encode(nil, w.style, &a.Document)
		raw.Text = string(text)
	}
	exported := codec.RawDocument{Text: string(w.text), Line: raw.Line, Mapping: w.Mapping}
	edits, err := diff.Edits(&r.coder, diff.Version{Style: w.style, RawDocument: raw}, diff.Version{Style: w.style, RawDocument: exported})
	switch changed.Changes = edits; {
	case err != nil:
		changed.Note = "it cannot be compared with its original: " + err.Error()
	case len(changed.Changes) == 0:
		changed.Note = "only its markup differs from the original"
	}
	return changed
}

// originalReader finds documents in their originals, in the order of export, reading each message once.
type originalReader struct {
	snapshot *pg.Snapshot
	coder    codec.Coder
	message  *record.Message
	spool    pipeline.Spool
	next     func() (codec.RawDocument, error, bool) // nil if the message has no usable original
	stop     func()
	err      error // the first; nothing is found after it
}

// find returns the document's original text.
func (r *originalReader) find(ctx context.Context, w *written) (raw codec.RawDocument, found bool) {
	if r.err == nil && w.Message != r.message {
		r.err = r.open(ctx, w.Message)
	}
	for more := r.next != nil; more && r.err == nil && !found; {
		raw, r.err, more = r.next()
		found = more && r.err == nil && raw.Position == w.Position
	}
	return raw, found
}

func (r *originalReader) open(ctx context.Context, m *record.Message) error {
	r.close()
	r.message, r.spool = m, pipeline.Spool{}
	if m == nil {
		return nil
	}
	if err := r.snapshot.Original(ctx, m, &r.spool); errors.Is(err, record.ErrNoOriginal) {
		return nil
	} else if err != nil {
		return err
	}
	style, err := r.coder.Style(m.Style)
	if err != nil {
		return err
	}
	input := r.spool.Input(&record.Message{Name: m.Name, Encoding: style.Charset().String()})
	message, err := codec.NewSet(r.snapshot.Catalog.Mappings).ForLog(m.Log).Open(input)
	if err == nil && message.Fingerprint == m.Fingerprint { // otherwise the current mappings split it differently
		r.next, r.stop = iter.Pull2(message.RawDocuments())
	}
	return err
}

func (r *originalReader) close() {
	if r.stop != nil {
		r.stop()
	}
	r.spool.Close()
	r.next, r.stop = nil, nil
}

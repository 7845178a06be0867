package pg

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

func TestTheLoadersDecision(t *testing.T) {
	t.Parallel()
	m, err := metadata.Parse("m.yaml", []byte("{name: m, document: /d, key: [a, b], elements: {a: text, b: text}}"), metadata.Options{})
	if err != nil {
		t.Fatal(err)
	}
	// The content "new" arrives at the start of message 9. Each stored document has a message of its own id.
	here, noon := place{message: 9}, time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	versionOf := func(content string, message int64) version {
		return version{place: place{message: message}, content: record.Sum([]byte(content)), digest: record.Checksum([]byte(content)), receivedAt: noon}
	}
	stored := func(id int64, content string, changes ...func(*storedDocument)) *storedDocument {
		d := &storedDocument{id: id, mapping: m, version: versionOf(content, id), exists: true}
		for _, change := range changes {
			change(d)
		}
		return d
	}
	deleted := func(d *storedDocument) { d.exists = false }
	pruned := func(d *storedDocument) { d.pruned = true }
	fromHere := func(d *storedDocument) { d.place = here }
	copiedHere := func(d *storedDocument) { d.copies = []place{here} }
	wasNewIn := func(message int64) func(*storedDocument) {
		return func(d *storedDocument) { d.replaced = []version{versionOf("new", message)} }
	}
	type twins = []*storedDocument
	keep, replace := Policy{OnConflict: record.ConflictKeep}, Policy{OnConflict: record.ConflictReplace}
	byID := Policy{OnConflict: record.ConflictReplace, ByID: true}
	key, partOfKey := record.Key{"1", "2"}, record.Key{"", "2"}

	for _, c := range []struct {
		name     string
		policy   Policy
		key      record.Key
		replayed time.Duration // how long after the stored documents it first arrived
		twins    twins
		want     string
	}{
		{"a free identity", Policy{}, key, 0, twins{{id: 1}}, "stored as 1"},
		{"the same content", Policy{}, key, 0, twins{stored(1, "new")}, "duplicate of 1, elsewhere"},
		{"the same content, to be kept", keep, key, 0, twins{stored(1, "old"), stored(2, "new")}, "duplicate of 2, elsewhere"},
		{"a pruned document", Policy{}, key, 0, twins{stored(1, "new", pruned)}, "duplicate of 1, elsewhere, pruned"},
		{"deleted in SQL", Policy{}, key, 0, twins{stored(1, "old", deleted)}, "stored as 1"},
		{"a deleted twin gets its id back", keep, key, 0, twins{stored(1, "old"), stored(2, "new", deleted)}, "stored as 2"},

		{"no key", Policy{}, nil, 0, twins{stored(1, "new")}, "duplicate of 1, elsewhere"},
		{"no key, to be kept", keep, nil, 0, twins{stored(1, "new")}, "stored"},
		{"no key, to be kept, and loaded again", keep, nil, 0, twins{stored(1, "new", fromHere)}, "duplicate of 1"},

		{"other content", Policy{}, key, 0, twins{stored(1, "old")}, "rejected, replace: document 1 has the same key but different content"},
		{"other content, to be kept", keep, key, 0, twins{stored(1, "old")}, "stored"},
		{"other content, to be skipped", Policy{OnConflict: record.ConflictSkip}, key, 0, twins{stored(1, "old")}, "duplicate of 1, elsewhere"},
		{"nothing to skip for", Policy{OnConflict: record.ConflictSkip}, key, 0, twins{stored(1, "old", deleted)}, "stored as 1"},
		{"other content, to replace", replace, key, 0, twins{stored(1, "old")}, "stored as 1, replaced"},
		{"a later reject", replace, key, time.Hour, twins{stored(1, "old")}, "stored as 1, replaced"},
		{"an earlier reject", replace, key, -time.Hour, twins{stored(1, "old")}, "rejected, older, replace-by-id: …and it arrived later"},
		{"an earlier reject, by id", byID, key, -time.Hour, twins{stored(1, "old")}, "stored as 1, replaced"},
		{"a part of the key is missing", replace, partOfKey, 0, twins{stored(1, "old")}, "rejected, replace-by-id: …without a the key may be that of another document"},
		{"several have the key", replace, key, 0, twins{stored(1, "old"), stored(2, "older")}, "rejected, replace-by-id: …the newest of 2 documents with that key"},
		{"several have the key, by id", byID, key, 0, twins{stored(1, "old"), stored(2, "older")}, "stored as 2, replaced"},

		{"a replaced version", replace, key, 0, twins{stored(1, "old", wasNewIn(5))}, "rejected, replace-by-id: …earlier version of document 1, and has been replaced"},
		{"a replaced version, by id", byID, key, 0, twins{stored(1, "old", wasNewIn(5))}, "stored as 1, replaced"},
		{"a replaced version whose message is gone", replace, key, 0, twins{stored(1, "old", wasNewIn(0))}, "duplicate of 1, elsewhere"},
		{"the file of a replaced version", replace, key, 0, twins{stored(1, "old", wasNewIn(9), copiedHere)}, "duplicate of 1, elsewhere"},
	} {
		arrived := versionOf("new", here.message)
		if arrived.receivedAt = noon.Add(c.replayed); c.replayed == 0 {
			arrived.receivedAt = time.Time{}
		}
		a := &record.Arrival{Document: record.Document{Mapping: m}, Message: &record.Message{}, Key: c.key}
		a.Content, a.PlainContent, a.Digest = arrived.content, arrived.content, arrived.digest
		got := describe(c.policy.decide(a, arrived, c.twins))
		start, end, isCut := strings.Cut(c.want, "…")
		if fits := isCut && strings.HasPrefix(got, start) && strings.HasSuffix(got, end); !fits && got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func describe(v verdict) string {
	parts := []string{string(v.Status)}
	if v.document != nil {
		parts[0] += fmt.Sprintf(" %s %d", map[bool]string{true: "as", false: "of"}[v.writes], v.document.id)
	}
	for _, flag := range []struct {
		name  string
		isSet bool
	}{{"elsewhere", v.InOtherMessage}, {"pruned", v.Pruned}, {"replaced", v.Replaced}, {"older", v.Older}} {
		if flag.isSet {
			parts = append(parts, flag.name)
		}
	}
	if v.Problem != nil {
		parts = append(parts, string(v.Problem.Hint)+": "+v.Problem.Cause)
	}
	return strings.Join(parts, ", ")
}

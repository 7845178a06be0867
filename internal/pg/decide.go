package pg

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// This file has the rules for what happens to an arrival. They need no database.

// Policy says what happens to an arrival that has the key of a stored document, and other content.
type Policy struct {
	OnConflict record.OnConflict
	// ByID says that the user has named each arrival, which overrides the guards against replacing the wrong version.
	ByID bool
}

// place is where a message has a document.
type place struct {
	message  int64
	position int
}

// version is one state of a document, as it arrived.
type version struct {
	place
	content    record.Digest
	digest     record.Digest // see record.Arrival
	size       int
	receivedAt time.Time // zero for one that is arriving now
	pruned     bool      // prune has removed its original
}

// storedDocument is a document of the catalog, as a load has found it or is about to leave it.
type storedDocument struct {
	id       int64
	mapping  *metadata.Mapping
	identity record.Digest
	twin     int
	version
	exists bool // it has a row in the table document, or will have
	edited bool // in SQL; this is known only of a log's record that has grown

	// These have at least what concerns the load's arrivals.
	replaced []version
	copies   []place
}

// A verdict is an arrival's outcome, and what the load must do for it.
type verdict struct {
	Outcome
	document *storedDocument // that it repeats or is stored as; nil if it is rejected, or stored as a new twin
	writes   bool            // its rows are stored
}

func duplicateOf(d *storedDocument, arrived place, pruned bool) verdict {
	return verdict{document: d, Outcome: Outcome{Status: record.Duplicate, InOtherMessage: arrived.message != d.message, Pruned: pruned}}
}

func storeAs(d *storedDocument) verdict {
	return verdict{document: d, writes: true, Outcome: Outcome{Status: record.Stored, Replaced: d != nil && d.exists}}
}

func reject(problem *record.Problem) verdict {
	return verdict{Outcome: Outcome{Status: record.Rejected, Problem: problem}}
}

// decide judges an arrival by the documents that have its identity, the oldest first. There is at least one,
// since a free identity is reserved as a document that does not exist yet.
func (p Policy) decide(a *record.Arrival, arrived version, twins []*storedDocument) verdict {
	keeps := p.OnConflict == record.ConflictKeep
	var live []*storedDocument
	var free *storedDocument // it was deleted in SQL, and gets its id back
	for _, d := range twins {
		// Without a key, equal content may be a second sale. The user who keeps both says that it is.
		isSame := d.isRepeatedBy(a) && (d.place == arrived.place || a.Key != nil || !keeps)
		switch {
		case d.exists && isSame:
			return duplicateOf(d, arrived.place, d.pruned)
		case d.exists:
			live = append(live, d)
		case isSame:
			free = d
		}
	}
	if len(live) == 0 {
		return storeAs(cmp.Or(free, twins[0]))
	} else if d := live[len(live)-1]; p.OnConflict == record.ConflictSkip {
		return duplicateOf(d, arrived.place, d.pruned)
	}
	if a.Key != nil && (!p.ByID || p.OnConflict == record.ConflictReject) {
		for _, d := range live {
			if v, found := d.decideEarlierVersion(a, arrived.place); found {
				return v
			}
		}
	}
	if keeps {
		return storeAs(free)
	}
	return p.decideConflict(a, arrived, live)
}

// decideEarlierVersion keeps a version that was replaced from coming back. Unless it is known to add nothing, it is kept as a reject.
func (d *storedDocument) decideEarlierVersion(a *record.Arrival, arrived place) (_ verdict, found bool) {
	i := slices.IndexFunc(d.replaced, func(v version) bool { return v.isEqualTo(a) })
	switch {
	case i >= 0 && (d.replaced[i].pruned || d.replaced[i].message == 0): // without its message, this may be the same file
		return duplicateOf(d, arrived, d.replaced[i].pruned), true
	case slices.Contains(d.copies, arrived):
		return duplicateOf(d, arrived, false), true
	case i >= 0:
		return reject(conflict(a, record.HintReplaceByID, fmt.Sprintf("it is an earlier version of document %d, and has been replaced", d.id))), true
	}
	return verdict{}, false
}

// decideConflict replaces the newest of the documents, if the user wants that and nothing suggests that it is the wrong one.
func (p Policy) decideConflict(a *record.Arrival, arrived version, live []*storedDocument) verdict {
	d, replaces := live[len(live)-1], p.OnConflict == record.ConflictReplace
	var doubt string
	isOlder := replaces && !arrived.receivedAt.IsZero() && d.isNewer(arrived)
	switch missing := a.MissingKeyPart(); {
	case replaces && p.ByID:
		return storeAs(d)
	case isOlder:
		doubt = ", and it arrived later"
	case missing != nil:
		doubt = ", and without " + missing.Path + " the key may be that of another document"
	case len(live) > 1:
		doubt = fmt.Sprintf(", and it is the newest of %d documents with that key", len(live))
	case replaces:
		return storeAs(d)
	default:
		return reject(conflict(a, record.HintReplace, sameKey(d)))
	}
	v := reject(conflict(a, record.HintReplaceByID, sameKey(d)+doubt))
	v.Older = isOlder
	return v
}

// decideUnderOtherMapping judges an arrival by its document under a mapping that does not match it any more.
// A conflict has no hint, since a replacement cannot move a document to other tables.
func (p Policy) decideUnderOtherMapping(a *record.Arrival, arrived place, d *storedDocument) verdict {
	if d.isEqualTo(a) || p.OnConflict == record.ConflictSkip {
		return duplicateOf(d, arrived, d.pruned)
	}
	if v, found := d.decideEarlierVersion(a, arrived); found {
		if v.Problem != nil {
			v.Problem.Hint = ""
		}
		return v
	}
	return reject(conflict(a, "", fmt.Sprintf("%s, under the mapping %s; to keep this version, delete that document and replay", sameKey(d), d.mapping.Name)))
}

// decideAtPosition judges an arrival by the document that is stored from the same place in the same message.
// That is the arrival, even after a change of the key, and even if a stricter mapping could not read it today.
func (d *storedDocument) decideAtPosition(a *record.Arrival) verdict {
	switch {
	case !d.exists && d.size > 0:
		return deletedRecord
	case d.exists && (d.edited || !d.hasGrownInto(a)):
		return duplicateOf(d, d.place, d.pruned)
	case a.Problem != nil:
		return reject(a.Problem)
	}
	v := storeAs(d)
	if d.exists && a.MatchesContent(d.content) { // it has only gained its line end
		v.Outcome = Outcome{Status: record.Duplicate}
	}
	return v
}

// deletedRecord is the verdict on a log's record that the user has deleted.
var deletedRecord = verdict{Outcome: Outcome{Status: record.Duplicate, Deleted: true}}

// hasGrownInto reports whether an arrival at d's place is another state of that record of a log.
func (d *storedDocument) hasGrownInto(a *record.Arrival) bool {
	return a.Message.IsLog() && a.Mapping == d.mapping && (len(a.Input) != d.size || a.Problem == nil && a.Digest != d.digest)
}

// isNewer reports whether v arrived after another.
func (v version) isNewer(other version) bool {
	if v.message == other.message {
		return v.position > other.position
	}
	return v.receivedAt.IsZero() || cmp.Or(v.receivedAt.Compare(other.receivedAt), cmp.Compare(v.message, other.message)) > 0
}

// isRepeatedBy reports whether an arrival is a duplicate of v. A document that was edited before a field became
// volatile still has its old content digest, since its text as received is gone. The digest of its bytes then decides.
func (v version) isRepeatedBy(a *record.Arrival) bool {
	return a.MatchesContent(v.content) || a.Digest == v.digest && a.Mapping.HasVolatileFields()
}

// isEqualTo always compares the bytes too, for a version whose content digest was made with other volatile fields.
func (v version) isEqualTo(a *record.Arrival) bool {
	return a.MatchesContent(v.content) || a.Digest == v.digest
}

func sameKey(d *storedDocument) string {
	return fmt.Sprintf("document %d has the same key but different content", d.id)
}

func conflict(a *record.Arrival, hint record.Hint, cause string) *record.Problem {
	return &record.Problem{
		Reason: record.Conflict, File: a.Message.Name, Line: a.FirstLine(), Value: record.Excerpt(a.Key.String()),
		Path:  strings.Join(each(a.Mapping.KeyParts, metadata.KeyPart.Paths), ", "),
		Cause: cause, Hint: hint,
	}
}

package record

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Reason classifies why input is rejected.
type Reason string

// The reasons for rejecting input.
const (
	Malformed Reason = "malformed" // the message is not well-formed, or exceeds a limit
	Unclaimed Reason = "unclaimed" // no mapping matches it
	Invalid   Reason = "invalid"   // a formatter cannot read a value
	Repeated  Reason = "repeated"  // an element without a table occurs twice
	Unmapped  Reason = "unmapped"  // it has content without a column, which the mapping forbids
	Conflict  Reason = "conflict"  // a stored document has the same key but different content
	Refused   Reason = "refused"   // PostgreSQL refused its rows
)

// Unusable is for a schema, a definition or a type of samples that gives no mapping. No document is rejected for it.
const Unusable Reason = "unusable"

// Evolved is for a warning that evolving has moved a column, renamed a table or changed a type.
const Evolved Reason = "evolved"

// Reasons lists all those for rejecting input.
var Reasons = []Reason{Malformed, Unclaimed, Invalid, Repeated, Unmapped, Conflict, Refused}

// Problem says why input is rejected, and where.
type Problem struct {
	Reason Reason `json:"reason"`
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Path   string `json:"path,omitempty"`
	Value  string `json:"value,omitempty"` // an [Excerpt]
	Cause  string `json:"cause"`           // what is wrong, and any advice that applies in every interface
	Hint   Hint   `json:"hint,omitempty"`
}

// Error returns the summary, and the hint in the words of the command line.
func (p *Problem) Error() string { return p.Hint.After(p.Summary()) }

// Summary returns the problem on one line, without its hint: file:line: path: "value": cause.
func (p *Problem) Summary() string {
	text := p.File
	if p.Line > 0 {
		text += fmt.Sprintf(":%d", p.Line)
	}
	if p.Path != "" {
		text += ": " + p.Path
	}
	if p.Value != "" {
		text += fmt.Sprintf(": %q", p.Value)
	}
	return text + ": " + p.Cause
}

const excerptLength = 200

// Excerpt shortens text to what a message can show. It is a copy, so it does not keep the whole input in memory.
func Excerpt(text string) string {
	end := excerptLength
	if len(text) <= end {
		return strings.Clone(text)
	}
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

// Excerpts shortens two versions of a text so that their first difference shows.
func Excerpts(a, b string) (shortA, shortB string) {
	const context = 40
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same <= 3*context || max(len(a), len(b)) <= excerptLength {
		return Excerpt(a), Excerpt(b)
	}
	from := same - context
	for from > 0 && !utf8.RuneStart(a[from]) {
		from--
	}
	return "…" + Excerpt(a[from:]), "…" + Excerpt(b[from:])
}

// NotFoundError says that what was asked for by id or name does not exist.
type NotFoundError struct {
	What  string // document, reject, type or page
	ID    int64
	Name  string   // if it was not asked for by id
	Known []string // the names that there are, if they are few
}

func (e *NotFoundError) Error() string {
	switch {
	case e.Known != nil:
		return fmt.Sprintf("there is no %s %q; the database has: %s", e.What, e.Name, strings.Join(e.Known, ", "))
	case e.Name != "":
		return fmt.Sprintf("there is no %s %q", e.What, e.Name)
	}
	return fmt.Sprintf("there is no %s %d", e.What, e.ID)
}

// ErrNoOriginal says that a message's original is not, or not wholly, in the database.
var ErrNoOriginal = errors.New("its original is not kept; unless something in it was erased, load the file again without --no-originals")

// Hint names the step that a user can take against a problem. The command line and the browser
// offer different actions, so each has its own words for it. The values are stored with rejects.
// Any other value than those below is advice in its own words.
type Hint string

// The hints. A problem may have none.
const (
	HintInfer       Hint = "infer"
	HintDefinition  Hint = "definition"
	HintTune        Hint = "tune"
	HintTuneStored  Hint = "tune-stored"
	HintNotation    Hint = "notation"
	HintEncoding    Hint = "encoding"
	HintDocument    Hint = "document"
	HintRoot        Hint = "root"
	HintSplit       Hint = "split"
	HintReplay      Hint = "replay"
	HintReplace     Hint = "replace"
	HintReplaceByID Hint = "replace-by-id"
	HintAllowLoss   Hint = "allow-loss"
	HintForce       Hint = "force"
)

var commandLineWords = map[Hint]string{
	HintInfer:       "write a mapping with `idocdb infer` and pass it with -m, or to `idocdb apply` before a replay",
	HintTune:        "`idocdb tune` proposes a change",
	HintDefinition:  "pass that file to `idocdb infer`, or to `idocdb tune` for a mapping that you have",
	HintTuneStored:  "if documents are stored, run `idocdb tune` without inputs instead, so that they count too",
	HintNotation:    "settle that with `idocdb tune` and `idocdb apply`, and then run `idocdb replay --evolve`",
	HintEncoding:    "name the file's encoding with --encoding, such as ISO-8859-1",
	HintDocument:    "make each of its repeating elements a document, with a mapping from `idocdb infer --document PATH`; without the flag, infer chooses the element",
	HintRoot:        "or name it with --root",
	HintSplit:       "try the pattern with `idocdb split`",
	HintReplay:      "then run `idocdb replay`",
	HintReplace:     "store both with --on-conflict keep or a longer key, leave it rejected, or overwrite the stored one with --on-conflict replace",
	HintReplaceByID: "leave it rejected, or name it in `idocdb replay --id`, with --on-conflict keep to store both or replace to overwrite",
	HintAllowLoss:   "permit that with --allow-loss",
	HintForce:       "`idocdb ingest --evolve -m` brings its file up to date, and --force applies it anyway",
}

func (h Hint) words() string { return cmp.Or(commandLineWords[h], string(h)) }

// MarshalText returns the hint in the words of the command line.
func (h Hint) MarshalText() ([]byte, error) { return []byte(h.words()), nil }

// After returns a cause followed by the hint, in the words of the command line.
func (h Hint) After(cause string) string { return strings.TrimSuffix(cause+"; "+h.words(), "; ") }

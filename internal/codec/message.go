package codec

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// InMemory is the size up to which a message is read once, and kept. A larger one is streamed twice.
const InMemory = 8 << 20

// headSize is enough of a message's start to detect its form and encoding.
const headSize = 512

// MaxEnvelope is the most text that a message may have outside its documents.
const MaxEnvelope = 32 << 20

// A document is held whole, and each of its parts takes memory however short it is.
const (
	// MaxDocument is the size of the largest document, in UTF-8.
	MaxDocument = xmlscan.MaxHeld
	// MaxParts is the most elements and attributes, or flat records, in one document.
	MaxParts = 4_000_000
	// MaxValues is the most that the rows of one document may have, NULLs included.
	MaxValues = 32_000_000
)

var (
	tooLarge        = fmt.Sprintf("the document is larger than the limit of %d MiB", MaxDocument>>20)
	tooManyElements = fmt.Sprintf("the document has more than %d elements and attributes", MaxParts)
	tooManyRecords  = fmt.Sprintf("the document has more than %d records", MaxParts)
	tooManyValues   = fmt.Sprintf("its rows have more than %d values, NULLs included; split it at its source, or map fewer fields", MaxValues)
)

// Message is an input that has been read through once.
type Message struct {
	*record.Message
	// Problem, if set, rejects the message whole. It then has no style and no documents.
	Problem *record.Problem
	// Root is the outermost element that is not a transport wrapper, without its content.
	// It is set if no mapping matches any element, so a new mapping would have to match it.
	Root *tree.Node
	// IsNewType says that a mapping for Root is what it lacks. It is neither an empty envelope nor a form that is not read.
	IsNewType bool
	Oversized *metadata.Mapping // that matches a document which is too large, and is no IDoc
	Style     *Style

	set          *Set
	input        record.Input
	head         string // its start
	encoding     charset.Charset
	isKnownForm  bool          // a document has begun in it
	raw          string        // if it is small
	rawDocuments []RawDocument // if it is small
	checksum     uint64        // if it is not: it shows whether the second reading saw the same bytes
}

// A pass is one reading of a message, which gets what the pass learns.
type pass struct {
	*Message
	whole   string    // its text in UTF-8, if it is small
	stream  io.Reader // if it is not
	isKnown bool      // this is a second reading, which needs only the documents
	yield   func(RawDocument) error
}

// emit gives the next document its position, and its line in the file.
func (p *pass) emit(doc RawDocument) error {
	doc.Position, doc.Line = p.Documents, doc.Line+p.input.Line
	p.Documents++
	return p.yield(doc)
}

// outside adds text to the envelope, before the next document.
func (p *pass) outside(text string) {
	if !p.isKnown {
		p.Envelope = appendOutside(p.Envelope, p.Documents, text)
	}
}

// Open checks that an input is well-formed, and learns its style and envelope.
// The error is for input that cannot be read; bad input has a Problem.
func (s *Set) Open(input record.Input) (*Message, error) {
	m := &Message{Message: &record.Message{Name: input.Name, Size: input.Size, Encoding: input.Encoding, ReceivedAt: input.ReceivedAt}, set: s, input: input}
	start, err := m.readThrough()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", input.Name, err)
	}
	m.head = start[:min(len(start), headSize)]
	err = m.analyze()
	var loss *charset.LossError
	if variant := m.encoding.WindowsVariant(); variant != "" && errors.As(err, &loss) { // one label stands for both
		m.set, m.input.Encoding = s, variant
		err = m.analyze()
	}
	if err != nil && !m.isKnownForm && input.Problem == nil {
		if unsupported := unsupportedProblem(start, m.encoding); unsupported != nil { // it has better advice
			err, m.IsNewType = unsupported, false
		}
	}
	problem, isProblem := errors.AsType[*record.Problem](err)
	switch {
	case err == nil:
		return m, nil
	case errors.As(err, &loss):
		m.Problem = &record.Problem{Reason: record.Malformed, Line: loss.Line, Cause: "these bytes are not valid " + loss.Charset, Hint: record.HintEncoding}
	case isProblem:
		m.Problem = problem
	default:
		return nil, fmt.Errorf("%s: %w", input.Name, err)
	}
	m.Problem.File, m.Problem.Line = input.Name, max(m.Problem.Line, 1)+input.Line
	m.Problem.Path, m.Problem.Value = strings.Clone(m.Problem.Path), strings.Clone(m.Problem.Value) // so that the message can be freed
	m.Fingerprint = m.Digest
	m.forget()
	return m, nil
}

// rejectOversized rejects the message of a document that passes a limit. An IDoc has no parts that could be documents themselves.
func (m *Message) rejectOversized(doc RawDocument, cause string) error {
	if doc.Mapping == nil || doc.Mapping.IDoc != "" {
		return &record.Problem{Reason: record.Malformed, Line: doc.Line, Cause: cause + "; split it at its source"}
	}
	m.Oversized = doc.Mapping
	return &record.Problem{Reason: record.Malformed, Line: doc.Line, Cause: cause, Hint: record.HintDocument}
}

// forget drops what a pass that has failed left behind.
func (m *Message) forget() {
	m.Style, m.Envelope, m.UnmappedEnvelopePaths = nil, nil, nil
	m.Documents, m.rawDocuments, m.isKnownForm = 0, nil, false
}

func (m *Message) small() bool { return m.Size <= InMemory }

// readThrough digests the message, and keeps it if it is small. It returns enough of its start to tell what it is.
func (m *Message) readThrough() (start string, _ error) {
	if m.small() {
		raw := make([]byte, m.Size)
		_, err := io.ReadFull(m.Reader(), raw)
		m.raw, m.input.Body = asString(raw), bytes.NewReader(raw)
		if !m.set.contentOnly {
			m.Digest = record.Sum(raw)
		}
		return m.raw[:min(m.Size, unsupportedHeadSize)], err
	}
	head, headErr := m.Bytes(0, unsupportedHeadSize)
	hash, checksum := sha256.New(), xxhash.New()
	_, err := io.CopyBuffer(io.MultiWriter(hash, checksum), m.Reader(), make([]byte, 256<<10))
	m.Digest, m.checksum = record.Digest(hash.Sum(nil)), checksum.Sum64()
	return asString(head), cmp.Or(err, headErr)
}

// Reader returns a reader of the message as received.
func (m *Message) Reader() io.Reader { return m.input.Reader() }

// Bytes returns a part of the message as received. The caller must not change it.
func (m *Message) Bytes(offset, size int64) ([]byte, error) {
	if m.small() {
		return asBytes(m.raw[offset : offset+size]), nil
	}
	part := make([]byte, size)
	_, err := io.ReadFull(io.NewSectionReader(m.input.Body, offset, size), part)
	return part, err
}

// decoded returns a reader of the message in UTF-8.
func (m *Message) decoded() io.Reader { return m.encoding.NewReader(m.Reader()) }

func (m *Message) analyze() (err error) {
	if m.input.Problem != nil {
		return new(*m.input.Problem)
	}
	if m.encoding, err = charset.Of(m.head, m.input.Encoding); err != nil {
		return &record.Problem{Reason: record.Malformed, Cause: err.Error()}
	}
	if garbles, err := m.encoding.WouldGarble(m.head, m.Reader()); err != nil {
		return err
	} else if garbles {
		return &record.Problem{Reason: record.Malformed, Cause: fmt.Sprintf("it is valid UTF-8, but came with the charset %s, "+
			"which would garble it; correct the sender's charset, or load or replay it with --encoding UTF-8", m.encoding)}
	}
	form := XML
	if head := m.encoding.Preview(m.head); idoc.IsControl(head[preamble(head):]) { // of any release
		form = Flat
	}
	if err = m.analyzeAs(form); err != nil && !m.isKnownForm {
		err = m.analyzeAsText(err)
	}
	if err != nil {
		return err
	}
	if m.Message.Style, err = json.Marshal(m.Style); err != nil {
		return err
	}
	switch m.Style.Form {
	case XML:
		if m.Context, _, err = ReadEnvelope(m.Envelope); err != nil {
			return err
		}
	case Text:
		m.Log = record.Log{Start: LogStart(m.head), Mapping: m.set.records[0].Name, Pattern: m.set.records[0].pattern}
	}
	m.Fingerprint = Fingerprint(m.Message, m.Style)
	m.Style.prepare()
	return nil
}

// Fingerprint returns the fingerprint of a message that was not rejected whole.
func Fingerprint(m *record.Message, style *Style) record.Digest {
	parts := slices.Concat(m.Digest[:], m.Style, m.Envelope)
	if m.IsLog() {
		rule := record.Sum([]byte(style.Encoding + "\x00" + m.Log.Pattern))
		parts = append(parts, rule[:]...)
	}
	return record.Sum(parts)
}

func (m *Message) analyzeAs(form Form) error {
	m.forget()
	m.Style, m.Envelope = &Style{Form: form, Encoding: m.encoding.Name(), charset: m.encoding}, []byte{}
	p := &pass{Message: m, whole: m.raw, yield: m.keep}
	if !m.small() {
		p.stream = m.decoded()
	} else if m.encoding.Name() != "" {
		var whole strings.Builder
		if _, err := io.Copy(&whole, m.decoded()); err != nil {
			return err
		}
		p.whole = whole.String()
	}
	return form.implementation().split(p)
}

func (m *Message) keep(doc RawDocument) error {
	if m.small() {
		m.rawDocuments = append(m.rawDocuments, doc)
	}
	return nil
}

// analyzeAsText gives a message in which XML has found no document to the mappings of text records.
// They take no record that the splitter has cut out already.
func (m *Message) analyzeAsText(notXML error) error {
	chosen, err := m.set.chooseRecords(m.decoded())
	if chosen == nil && (err == nil || m.input.IsRecord) {
		return notXML
	}
	m.Root, m.IsNewType = nil, false
	switch {
	case chosen == nil:
		return err
	case m.input.IsRecord:
		return &record.Problem{Reason: record.Malformed, Cause: fmt.Sprintf(
			"--start is for concatenated XML, and %s cuts text with its own pattern; load the file without --start", chosen.records[0].Name)}
	}
	m.set = chosen
	return m.analyzeAs(Text)
}

// RawDocuments yields the documents of the message, in order.
func (m *Message) RawDocuments() iter.Seq2[RawDocument, error] {
	return series.Of(func(yield func(RawDocument) error) error {
		if m.small() || m.Problem != nil {
			return slice.Each(m.rawDocuments, yield)
		}
		hash := xxhash.New()
		scratch := &Message{Message: &record.Message{}, Style: &Style{charset: m.encoding}, set: m.set, input: record.Input{Line: m.input.Line}}
		again := &pass{Message: scratch, stream: m.encoding.NewReader(io.TeeReader(m.Reader(), hash)), isKnown: true, yield: yield}
		switch err := m.Style.Form.implementation().split(again); {
		case err != nil:
			return fmt.Errorf("%s: reading it a second time: %v", m.Name, err) //nolint:errorlint // no longer a reason to reject it
		case hash.Sum64() != m.checksum:
			return fmt.Errorf("%s changed while it was read; load it again once it is complete", m.Name)
		}
		return nil
	})
}

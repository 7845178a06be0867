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
	"example.com/idocdb/internal/series"
	"example.com/idocdb/internal/split"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// InMemory is the size up to which a message is read once, and kept. A larger one is streamed twice.
const InMemory = 8 << 20

// headSize is enough of a message's start to detect its form and encoding.
const headSize = 512

// Message is an input that has been read through once.
type Message struct {
	*record.Message
	// Problem, if set, rejects the message whole. It then has no style and no documents.
	Problem *record.Problem
	// Root is the element that a new mapping would have to match. It is set if no mapping matches any element.
	Root *Root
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

// source is a message in UTF-8: whole if it is small, else a stream.
type source struct {
	whole   string
	stream  io.Reader
	name    string
	inspect split.Inspector
}

func (s source) reader() io.Reader {
	if s.stream != nil {
		return s.stream
	}
	return strings.NewReader(s.whole)
}

func (s source) scanner() *xmlscan.Scanner {
	if s.stream != nil {
		return xmlscan.New(s.stream)
	}
	return xmlscan.NewString(s.whole)
}

// Open checks that an input is well-formed, and learns its style and envelope.
// The error is for input that cannot be read; bad input has a Problem.
func (s *Set) Open(input record.Input) (*Message, error) {
	m := &Message{Message: &record.Message{Name: input.Name, Size: input.Size, Encoding: input.Encoding, ReceivedAt: input.ReceivedAt}, set: s, input: input}
	if err := m.digest(); err != nil {
		return nil, fmt.Errorf("%s: %w", input.Name, err)
	}
	err := m.analyze()
	var loss *charset.LossError
	if variant := m.encoding.WindowsVariant(); variant != "" && errors.As(err, &loss) { // one label stands for both
		m.set, m.Documents, m.rawDocuments, m.input.Encoding = s, 0, nil, variant
		err = m.analyze()
	}
	if err != nil && !m.isKnownForm {
		err = m.nameUnsupportedForm(err)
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
	m.Fingerprint = m.Digest
	m.Style = nil
	m.Documents = 0
	m.rawDocuments = nil
	return m, nil
}

func (m *Message) small() bool { return m.Size <= InMemory }

func (m *Message) digest() error {
	body := io.NewSectionReader(m.input.Body, 0, m.Size)
	if m.small() {
		raw := make([]byte, m.Size)
		_, err := io.ReadFull(body, raw)
		m.raw, m.input.Body = asString(raw), bytes.NewReader(raw)
		if !m.set.ContentOnly {
			m.Digest = record.Sum(raw)
		}
		return err
	}
	hash, checksum := sha256.New(), xxhash.New()
	_, err := io.CopyBuffer(io.MultiWriter(hash, checksum), body, make([]byte, 256<<10))
	m.Digest, m.checksum = record.Digest(hash.Sum(nil)), checksum.Sum64()
	return err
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

// start returns up to size bytes from the start of the message.
func (m *Message) start(size int64) (string, error) {
	head, err := m.Bytes(0, min(size, m.Size))
	return asString(head), err
}

// decoded returns a reader of the message in UTF-8.
func (m *Message) decoded() io.Reader { return m.encoding.NewReader(m.Reader()) }

func (m *Message) text() (text source, err error) {
	switch {
	case !m.small():
		text.stream = m.decoded()
	case m.encoding.Name() == "":
		text.whole = m.raw
	default:
		var whole strings.Builder
		_, err = io.Copy(&whole, m.decoded())
		text.whole = whole.String()
	}
	return text, err
}

func (m *Message) analyze() (err error) {
	if m.input.Problem != nil {
		return new(*m.input.Problem)
	}
	if m.head, err = m.start(headSize); err != nil {
		return err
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
	if looksFlat(m.encoding.Preview(m.head)) {
		form = Flat
	}
	l, err := m.analyzeAs(form)
	m.Oversized, m.isKnownForm = l.oversized, l.formConfirmed
	if err != nil && !l.formConfirmed {
		l, err = m.analyzeAsText(l, err)
	}
	if err != nil {
		return err
	}
	m.Style = &l.style
	m.Envelope = l.envelope
	m.UnmappedEnvelopePaths = l.unmappedPaths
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

// Fingerprint computes that of a message which was not rejected whole.
func Fingerprint(m *record.Message, style *Style) record.Digest {
	parts := slices.Concat(m.Digest[:], m.Style, m.Envelope)
	if m.IsLog() {
		rule := record.Sum([]byte(style.Encoding + "\x00" + m.Log.Pattern))
		parts = append(parts, rule[:]...)
	}
	return record.Sum(parts)
}

// nameUnsupportedForm replaces the failure to find a document with a better one, if the message is of a kind that is known and not read.
func (m *Message) nameUnsupportedForm(failure error) error {
	raw, err := m.start(unsupportedHeadSize)
	if err != nil || m.input.Problem != nil {
		return cmp.Or(err, failure)
	}
	text := strings.TrimPrefix(m.encoding.Preview(raw), charset.BOM)
	if problem := cmp.Or(containerProblem(raw), unsupportedProblem(text)); problem != nil {
		m.IsNewType = false
		return problem
	}
	return failure
}

func (m *Message) analyzeAs(form Form) (*layout, error) {
	l := &layout{style: Style{Form: form, Encoding: m.encoding.Name(), charset: m.encoding}, envelope: []byte{}}
	text, err := m.text()
	if err != nil {
		return l, err
	}
	text.name, text.inspect = m.Name, split.Inspector(m.input.Inspect)
	return l, form.implementation().split(m.set, text, l, func(doc RawDocument) error {
		m.Documents++
		if m.small() {
			m.rawDocuments = append(m.rawDocuments, doc)
		}
		return nil
	})
}

// analyzeAsText gives a message in which XML has found no document to the mappings of text records.
// They take no record that the splitter has cut out already.
func (m *Message) analyzeAsText(asXML *layout, notXML error) (*layout, error) {
	chosen, err := m.set.chooseRecords(m.decoded())
	switch {
	case chosen == nil && (err == nil || m.input.IsRecord):
		m.Root, m.IsNewType = asXML.unmatched, asXML.isNewType
		return nil, notXML
	case chosen == nil:
		return nil, err
	case m.input.IsRecord:
		return nil, &record.Problem{Reason: record.Malformed, Cause: fmt.Sprintf(
			"--start is for concatenated XML, and %s cuts text with its own pattern; load the file without --start", chosen.records[0].Name)}
	}
	m.set = chosen
	return m.analyzeAs(Text)
}

// RawDocuments yields the documents of the message, in order.
func (m *Message) RawDocuments() iter.Seq2[RawDocument, error] {
	return series.Of(func(yield func(RawDocument) error) error {
		emit := func(doc RawDocument) error {
			doc.Line += m.input.Line
			return yield(doc)
		}
		if m.small() || m.Problem != nil {
			for _, doc := range m.rawDocuments {
				if err := emit(doc); err != nil {
					return err
				}
			}
			return nil
		}
		hash := xxhash.New()
		text := source{stream: m.encoding.NewReader(io.TeeReader(m.Reader(), hash))}
		switch err := m.Style.Form.implementation().split(m.set, text, &layout{isKnown: true, style: Style{charset: m.encoding}}, emit); {
		case err != nil:
			return fmt.Errorf("%s: reading it a second time: %v", m.Name, err) //nolint:errorlint // no longer a reason to reject it
		case hash.Sum64() != m.checksum:
			return fmt.Errorf("%s changed while it was read; load it again once it is complete", m.Name)
		}
		return nil
	})
}

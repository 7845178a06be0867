package codec

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// xmlSplitter walks the envelope of a message, and cuts out the documents.
type xmlSplitter struct {
	*pass
	scanner  *xmlscan.Scanner
	detector xmlDetector

	path          []string          // the local names of the open elements
	declarations  []string          // on them
	readPaths     map[string]bool   // of the elements that ../ paths lead into
	latest        *metadata.Mapping // of the last document
	root          tree.Node         // see [Message.Root]
	hasRoot       bool              // else root is a transport wrapper
	emptyFor      *metadata.Mapping // set if the message has the parent of that mapping's documents
	isOfOtherType bool
	gap           int64 // where the last document ended
}

// opening is what the splitter knows of an open element of the envelope.
type opening struct {
	role     role
	prefix   string
	wrappers int // how many steps of its path belong to the transport
}

func (xmlForm) split(p *pass) error {
	s := xmlSplitter{pass: p, scanner: xmlscan.NewString(p.whole), detector: xmlDetector{style: p.Style}, readPaths: map[string]bool{}}
	if p.stream != nil {
		s.scanner = xmlscan.New(p.stream)
	}
	s.scanner.Hold(0)
	err := s.children(opening{role: wrapper})
	if syntax, ok := errors.AsType[*xmlscan.Error](err); ok {
		return malformed(syntax)
	} else if err != nil {
		return err
	}
	if s.Documents == 0 {
		return s.noMatch(s.emptyFor)
	}
	s.outside(s.scanner.Text(s.gap, s.scanner.Offset()))
	s.detector.finish()
	const reported = 20
	unread := slices.DeleteFunc(s.UnmappedEnvelopePaths, func(path string) bool { return s.readPaths[path] })
	s.UnmappedEnvelopePaths = unread[:min(len(unread), reported)]
	return nil
}

// noMatch rejects a message in which no document was found.
func (s *xmlSplitter) noMatch(emptyFor *metadata.Mapping) error {
	s.Root, s.IsNewType = new(s.root), emptyFor == nil
	cause, hint := "it holds no IDoc, and no mapping matches this element", record.HintInfer
	if emptyFor != nil {
		cause, hint = "it is an envelope with no document in it, since it has no "+emptyFor.Document, ""
	}
	return &record.Problem{Reason: record.Unclaimed, Line: s.root.Line, Path: s.root.Name, Value: s.root.Namespace, Cause: cause, Hint: hint}
}

func malformed(syntax *xmlscan.Error) *record.Problem {
	problem := &record.Problem{Reason: record.Malformed, Line: syntax.Line, Path: syntax.Path, Value: syntax.Near, Cause: syntax.Message}
	if syntax.NotUTF8 {
		problem.Hint = record.HintEncoding
	}
	return problem
}

// children reads the rest of the open element.
func (s *xmlSplitter) children(parent opening) error {
	for t := range s.scanner.Children() {
		if err := s.element(t, parent); err != nil {
			return err
		}
	}
	return cmp.Or(s.checkEnvelopeSize(s.scanner.Offset()), s.scanner.Err())
}

// element reads a document, or an element of the envelope.
func (s *xmlSplitter) element(t *xmlscan.Token, parent opening) error {
	if err := s.checkEnvelopeSize(t.Offset); err != nil {
		return err
	}
	prefix, local := xmlscan.SplitName(t.Name)
	outer, unmapped, position := len(s.declarations), len(s.UnmappedEnvelopePaths), s.Documents
	leave := func() { s.path, s.declarations = s.path[:len(s.path)-1], s.declarations[:outer] }
	s.path = append(s.path, local)
	for i := range t.Attributes {
		if isDeclaration(t.Attributes[i].Name) {
			s.declarations = append(s.declarations, rawAttribute(&t.Attributes[i]))
		}
	}
	namespace := func() string { return scope{}.with(s.declarations...).uri(prefix) }
	own := opening{parent.role, prefix, parent.wrappers}
	if parent.role == wrapper {
		own.role = roleOf(local, namespace(), wrapper, header)
		if len(s.path) == 1 || own.role == counted && !s.hasRoot {
			s.root, s.hasRoot = tree.Node{Name: local, Namespace: namespace(), Line: s.scanner.Line(t.Offset)}, own.role == counted
		}
	}
	if own.role != counted {
		own.wrappers++
	}
	bare := s.path[own.wrappers:]
	if s.Documents == 0 && len(bare) > 0 {
		s.noteExpected(bare)
	}
	if mapping := s.set.matchElement(s.path, bare, namespace); mapping != nil || local == idoc.Element {
		leave()
		return s.document(t, mapping, parent)
	}
	defer leave()
	err := s.children(own)
	if s.Documents == position && own.role != header && !s.isKnown {
		s.noteUnmappedPath(unmapped)
	}
	return err
}

// noteExpected tells an empty envelope from a message of another type, or of another namespace.
func (s *xmlSplitter) noteExpected(path []string) {
	if m := s.emptyFor; m != nil && pathMatches(m.Document, path) {
		s.emptyFor, s.isOfOtherType = nil, true
	} else if m == nil && !s.isOfOtherType {
		s.emptyFor = s.set.expectedIn(path)
	}
}

// noteUnmappedPath remembers the open element in place of its children, whose paths start at an index.
func (s *xmlSplitter) noteUnmappedPath(from int) {
	const most = 100 // more than are reported, since documents may read some
	paths := s.UnmappedEnvelopePaths[:from]
	if path := "/" + strings.Join(s.path, "/"); len(paths) < most && !slices.Contains(paths, path) {
		paths = append(paths, path)
	}
	s.UnmappedEnvelopePaths = paths
}

// noteReadPaths remembers where the ../ paths of a document in the open element lead.
func (s *xmlSplitter) noteReadPaths(fields []*metadata.Element) {
	const most = 10_000
	for _, field := range fields {
		if len(s.readPaths) < most {
			s.readPaths[path.Join("/", strings.Join(s.path, "/"), strings.Repeat("../", field.Up-1), field.Steps[0].Local)] = true
		}
	}
}

// document reads from a document's start tag to its end.
func (s *xmlSplitter) document(start *xmlscan.Token, mapping *metadata.Mapping, parent opening) error {
	outside := s.scanner.Text(s.gap, start.Offset)
	if len(s.path) > 0 {
		outside = strings.TrimRight(outside, blanks)
	}
	from := s.gap + int64(len(outside))
	doc := RawDocument{Line: s.scanner.Line(from), Mapping: mapping}
	s.outside(outside)
	s.isKnownForm = true
	if s.Documents == 0 {
		s.detector.first(start, s.declarations)
	}
	s.scanner.Hold(from)
	partsBefore := s.scanner.Count() - 1 - len(start.Attributes)
	if mapping == nil {
		doc.Type = s.idocType()
	}
	err := s.scanner.SkipTo(len(s.path))
	s.gap = s.scanner.Offset()
	if syntax, ok := errors.AsType[*xmlscan.Error](err); ok && syntax.TooLarge || err == nil && s.gap-from > MaxDocument {
		return s.rejectOversized(doc, tooLarge)
	} else if err != nil {
		return err
	}
	doc.Text = s.scanner.Text(from, s.gap)
	s.scanner.Hold(s.gap)
	if mapping == nil {
		doc.Mapping = s.set.matchIDoc(doc.Type, doc.Text)
	}
	if mapping == nil && s.set.contentOnly {
		doc.Packet = s.packet(parent)
	}
	if s.scanner.Count()-partsBefore > MaxParts {
		return s.rejectOversized(doc, tooManyElements)
	}
	if !s.isKnown && !s.set.contentOnly {
		s.detector.document(doc.Text)
	}
	if m := doc.Mapping; m != nil && !s.isKnown && (outside != "" || m != s.latest) { // else it has the paths of the one before
		s.noteReadPaths(m.Enclosing)
	}
	s.latest = doc.Mapping
	return s.emit(doc)
}

// packet returns the element around the IDoc that has just been read. If there is none but transport wrappers, it is the IDoc itself.
func (s *xmlSplitter) packet(parent opening) *tree.Node {
	if parent.role != counted {
		return &tree.Node{Name: idoc.Element}
	}
	prefix := strings.Clone(parent.prefix)
	return &tree.Node{Name: strings.Clone(s.path[len(s.path)-1]), Prefix: prefix, Namespace: scope{}.with(s.declarations...).uri(prefix)}
}

// idocType reads an IDoc as far as its IDOCTYP. Without one, the element around it names the type.
func (s *xmlSplitter) idocType() string {
	for name, text := range xmlControlFields(s.scanner) {
		if text = strings.TrimSpace(text); name == idoc.TypeField && text != "" {
			return text
		}
	}
	if len(s.path) == 0 {
		return idoc.Element
	}
	return idoc.SAPName(s.path[len(s.path)-1])
}

// checkEnvelopeSize fails if the envelope is too large up to an offset.
func (s *xmlSplitter) checkEnvelopeSize(offset int64) error {
	switch {
	case int64(len(s.Envelope))+offset-s.gap <= MaxEnvelope:
		return nil
	case s.Documents == 0 && s.root.Name != "":
		return s.noMatch(nil)
	}
	return &record.Problem{
		Reason: record.Malformed, Line: s.scanner.Line(offset), Path: strings.Join(s.path, "/"),
		Cause: fmt.Sprintf("more than %d MiB of the message are outside its documents; give the elements that repeat there a mapping too", MaxEnvelope>>20),
	}
}

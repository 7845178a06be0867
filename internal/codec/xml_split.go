package codec

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"path"
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Root is the outermost element of a message that is not a transport wrapper, such as a SOAP envelope.
type Root struct {
	Name, Namespace string
	Line            int
}

// noMatchError rejects a message in which no document was found.
type noMatchError struct {
	Root
	emptyFor *metadata.Mapping // set if the message has the parent of that mapping's documents
}

func (e *noMatchError) Error() string { return e.problem().Error() }

func (e *noMatchError) problem() *record.Problem {
	if m := e.emptyFor; m != nil {
		return &record.Problem{
			Reason: record.Unclaimed, Line: e.Line, Path: e.Name, Value: e.Namespace,
			Cause: fmt.Sprintf("it is an envelope with no document in it, since it has no %s", m.Document),
		}
	}
	return &record.Problem{
		Reason: record.Unclaimed, Line: e.Line, Path: e.Name, Value: e.Namespace,
		Cause: "it holds no IDoc, and no mapping matches this element", Hint: record.HintInfer,
	}
}

// xmlSplitter walks the envelope of a message, and cuts out the documents.
type xmlSplitter struct {
	set      *Set
	scanner  *xmlscan.Scanner
	layout   *layout      // nil on a second reading
	detector *xmlDetector // likewise

	path          []string              // the local names of the open elements
	declarations  []string              // on them
	opened        []opening             // one for each of them
	unmappedPaths []string              // see record.Message
	readFrom      map[documentSite]bool // where documents stand that read their enclosing elements
	root          Root
	hasRoot       bool              // else root is a transport wrapper
	emptyFor      *metadata.Mapping // see noMatchError
	isOfOtherType bool
	position      int
	gap           int64 // where the last document ended
	end           int64 // where the last token ended
}

// opening is what the splitter knew when an element began.
type opening struct {
	declarations, unmappedPaths, position int // how many there were
	role                                  role
	wrappers                              int // how many steps of its path belong to the transport
	prefix                                string
}

func (xmlForm) split(set *Set, text source, l *layout) iter.Seq2[RawDocument, error] {
	return func(yield func(RawDocument, error) bool) {
		s := xmlSplitter{set: set, layout: l}
		if text.stream != nil {
			s.scanner = xmlscan.New(text.stream)
		} else {
			s.scanner = xmlscan.NewString(text.whole)
		}
		if l != nil {
			s.detector = &xmlDetector{style: &l.style.xmlStyle}
		}
		for {
			doc, err := s.next()
			var syntax *xmlscan.Error
			if errors.As(err, &syntax) {
				err = malformed(syntax)
			}
			if errors.Is(err, io.EOF) || !yield(doc, err) || err != nil {
				return
			}
		}
	}
}

func malformed(syntax *xmlscan.Error) *record.Problem {
	problem := &record.Problem{Reason: record.Malformed, Line: syntax.Line, Path: syntax.Path, Value: syntax.Near, Cause: syntax.Message}
	if syntax.NotUTF8 {
		problem.Hint = record.HintEncoding
	}
	return problem
}

func (s *xmlSplitter) next() (RawDocument, error) {
	s.scanner.Hold(s.gap)
	for {
		t, err := s.scanner.Next()
		if errors.Is(err, io.EOF) {
			return RawDocument{}, s.finish()
		}
		if err != nil {
			return RawDocument{}, err
		}
		s.end = t.Offset + int64(len(t.Raw))
		switch t.Kind {
		case xmlscan.Start:
			if mapping, isIDoc := s.enter(t); mapping != nil || isIDoc {
				return s.document(t, mapping)
			}
		case xmlscan.End:
			s.noteUnmappedPath()
			s.leave()
		}
		if s.layout != nil && int64(len(s.layout.envelope))+s.end-s.gap > MaxEnvelope {
			return RawDocument{}, s.tooMuchOutside()
		}
	}
}

// enter opens an element of the envelope, and tells whether it is a document.
func (s *xmlSplitter) enter(t *xmlscan.Token) (matched *metadata.Mapping, isIDoc bool) {
	prefix, local := xmlscan.SplitName(t.Name)
	parent := opening{role: wrapper}
	if len(s.opened) > 0 {
		parent = s.opened[len(s.opened)-1]
	}
	opened := opening{len(s.declarations), len(s.unmappedPaths), s.position, parent.role, parent.wrappers, prefix}
	s.path = append(s.path, local)
	for i := range t.Attributes {
		if isDeclaration(t.Attributes[i].Name) {
			s.declarations = append(s.declarations, rawAttribute(&t.Attributes[i]))
		}
	}
	namespace := func() string { return s.uri(prefix) }
	if parent.role == wrapper {
		opened.role = roleOf(local, namespace(), wrapper, header)
		s.noteOuter(Root{Name: local, Namespace: namespace(), Line: s.scanner.Line(t.Offset)}, opened.role)
	}
	if opened.role != counted {
		opened.wrappers++
	}
	s.opened = append(s.opened, opened)
	bare := s.path[opened.wrappers:]
	if s.position == 0 && len(bare) > 0 {
		s.noteExpected(bare)
	}
	matched = s.set.matchElement(s.path, bare, namespace)
	return matched, matched == nil && local == idoc.Element
}

// uri returns the namespace that a prefix has within the open elements.
func (s *xmlSplitter) uri(prefix string) string {
	var in scope
	in.declare(s.declarations...)
	return in.uri(prefix)
}

// packet returns the element around the IDoc that has just been read. If there is none but transport wrappers, it is the IDoc itself.
func (s *xmlSplitter) packet() *tree.Node {
	last := len(s.path) - 1
	if last < 0 || s.opened[last].role != counted {
		return &tree.Node{Name: idoc.Element}
	}
	prefix := strings.Clone(s.opened[last].prefix)
	return &tree.Node{Name: strings.Clone(s.path[last]), Prefix: prefix, Namespace: s.uri(prefix)}
}

// noteOuter sees each element that has only transport wrappers around it.
func (s *xmlSplitter) noteOuter(e Root, r role) {
	if len(s.path) == 1 || r == counted && !s.hasRoot {
		s.root, s.hasRoot = e, r == counted
	}
	if s.layout != nil {
		s.layout.noteSOAP(e, s.path)
	}
}

// noteExpected tells an empty envelope from a message of another type, or of another namespace.
func (s *xmlSplitter) noteExpected(path []string) {
	if m := s.emptyFor; m != nil && pathMatches(m.Document, path) {
		s.emptyFor, s.isOfOtherType = nil, true
	} else if m == nil && !s.isOfOtherType {
		s.emptyFor = s.set.expectedIn(path)
	}
}

func (s *xmlSplitter) leave() {
	last := len(s.path) - 1
	s.path = s.path[:last]
	s.declarations = s.declarations[:s.opened[last].declarations]
	s.opened = s.opened[:last]
}

// noteUnmappedPath remembers the element that ends, in place of its children, if it held no document.
func (s *xmlSplitter) noteUnmappedPath() {
	began := s.opened[len(s.opened)-1]
	if s.layout == nil || began.position != s.position || began.role == header {
		return
	}
	const most = 100 // more than are reported, since documents may read some
	s.unmappedPaths = s.unmappedPaths[:began.unmappedPaths]
	if path := "/" + strings.Join(s.path, "/"); len(s.unmappedPaths) < most && !slices.Contains(s.unmappedPaths, path) {
		s.unmappedPaths = append(s.unmappedPaths, path)
	}
}

// A documentSite is a mapping, and the path of an element that holds documents of it.
type documentSite struct {
	mapping *metadata.Mapping
	parent  string
}

func (s *xmlSplitter) noteSite(m *metadata.Mapping) {
	const most = 100
	if s.layout == nil || m == nil || len(m.Enclosing) == 0 || len(s.readFrom) == most {
		return
	}
	if s.readFrom == nil {
		s.readFrom = map[documentSite]bool{}
	}
	s.readFrom[documentSite{m, strings.Join(s.path, "/")}] = true
}

// unreadPaths returns the unmapped paths, without those that a ../ path leads into.
func (s *xmlSplitter) unreadPaths() []string {
	const most = 20
	paths := s.unmappedPaths
	for site := range s.readFrom {
		for _, field := range site.mapping.Enclosing {
			read := path.Join("/", site.parent, strings.Repeat("../", field.Up-1), field.Steps[0].Local)
			paths = slices.DeleteFunc(paths, func(p string) bool { return p == read })
		}
	}
	return paths[:min(len(paths), most)]
}

// document reads from a document's start tag to its end.
func (s *xmlSplitter) document(start *xmlscan.Token, mapping *metadata.Mapping) (RawDocument, error) {
	s.leave()
	before := s.scanner.Text(s.gap, start.Offset)
	outside := before
	if len(s.path) > 0 {
		outside = strings.TrimRight(before, blanks)
	}
	from := s.gap + int64(len(outside))
	doc := RawDocument{Position: s.position, Line: s.scanner.Line(from), Mapping: mapping}
	if s.layout != nil {
		s.layout.outside(s.position, outside)
		s.layout.formConfirmed = true
	}
	if s.detector != nil && s.position == 0 {
		s.detector.first(start, s.declarations)
	}
	s.scanner.Hold(from)
	idocType, err := s.readThrough(mapping == nil)
	if syntax, ok := errors.AsType[*xmlscan.Error](err); ok && syntax.TooLarge {
		err = s.oversized(doc, tooLarge)
	}
	if err != nil {
		return RawDocument{}, err
	}
	if mapping == nil {
		doc.Type = idocType
		if idocType == "" {
			doc.Type = s.typeOfParent()
		}
	}
	if s.end-from > MaxDocument {
		return RawDocument{}, s.oversized(doc, tooLarge)
	}
	doc.Text = s.scanner.Text(from, s.end)
	if mapping == nil {
		doc.Mapping = s.set.matchIDoc(doc.Type, doc.Text)
	}
	if mapping == nil && s.set.ContentOnly {
		doc.Packet = s.packet()
	}
	if s.layout != nil && hasTooManyParts(doc.Text) {
		return RawDocument{}, s.oversized(doc, tooManyElements)
	}
	if s.detector != nil && !s.set.ContentOnly {
		s.detector.document(doc.Text)
	}
	s.noteSite(doc.Mapping)
	s.gap = s.end
	s.position++
	return doc, nil
}

func (s *xmlSplitter) oversized(doc RawDocument, cause string) *record.Problem {
	if s.layout != nil {
		s.layout.oversized = doc.Mapping
	}
	return oversized(doc, cause)
}

// readThrough reads the rest of a document, looking at tokens only while the IDoc's type is still to come.
func (s *xmlSplitter) readThrough(wantType bool) (idocType string, err error) {
	inControl, typeFrom := false, int64(-1)
	for depth := 0; depth >= 0; {
		if !wantType {
			if s.end, err = s.scanner.Skip(); err != nil {
				return "", err
			}
			depth--
			continue
		}
		t, err := s.scanner.Next()
		if err != nil {
			return "", err
		}
		s.end = t.Offset + int64(len(t.Raw))
		if t.Kind == xmlscan.Start {
			depth++
		}
		switch {
		case t.Kind == xmlscan.Start && depth == 1:
			inControl = idoc.IsControl(localName(t.Name))
		case t.Kind == xmlscan.Start && depth == 2 && inControl && localName(t.Name) == idoc.TypeField:
			typeFrom = s.end
		case t.Kind == xmlscan.End && typeFrom >= 0:
			idocType, wantType = strings.TrimSpace(xmlscan.Unescape(s.scanner.Text(typeFrom, t.Offset))), false
		case t.Kind == xmlscan.End && depth == 1 && inControl:
			wantType = false
		}
		if t.Kind == xmlscan.End {
			depth--
		}
	}
	return idocType, nil
}

// typeOfParent is the type of an IDoc without IDOCTYP.
func (s *xmlSplitter) typeOfParent() string {
	if len(s.path) == 0 {
		return idoc.Element
	}
	return idoc.SAPName(s.path[len(s.path)-1])
}

func (s *xmlSplitter) finish() error {
	if s.position == 0 {
		return &noMatchError{s.root, s.emptyFor}
	}
	if s.layout != nil {
		s.layout.outside(s.position, s.scanner.Text(s.gap, s.end))
		s.detector.finish()
		s.layout.unmappedPaths = s.unreadPaths()
	}
	return io.EOF
}

func (s *xmlSplitter) tooMuchOutside() error {
	if s.position == 0 && s.root.Name != "" {
		return &noMatchError{Root: s.root}
	}
	return &record.Problem{
		Reason: record.Malformed, Line: s.scanner.Line(s.end), Path: strings.Join(s.path, "/"),
		Cause: fmt.Sprintf("more than %d MiB of the message are outside its documents; give the elements that repeat there a mapping too", MaxEnvelope>>20),
	}
}

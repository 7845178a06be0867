package tune

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/definition"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/record"
)

// A docType is an IDoc type, or the path and namespace of a document element.
type docType struct {
	idoc, document, namespace string
	definition                *definition.IDoc // nil if only samples show it
}

// rootName returns the local name of the document element.
func (t docType) rootName() string {
	return cmp.Or(t.document[strings.LastIndexByte(t.document, '/')+1:], idoc.Element)
}

// A sampler cuts inputs into documents, and observes each under its type.
type sampler struct {
	formats    *formats
	library    library
	progress   func(int64)
	reported   int64
	knownTypes knownTypes
	coder      codec.Coder
	documents  []string // the paths that the user has chosen
	passedOver bool     // some sample belongs to a given mapping

	pass
}

// A pass is what one reading of the inputs has found.
type pass struct {
	observations map[docType]*observation
	problems     []*record.Problem
	position     int64 // in the inputs, taken end to end
	// needsRestart means that the known types changed after documents were observed. The
	// rest of the pass only looks for more types.
	needsRestart bool
}

// read goes through the inputs until the known types have not changed for a whole
// pass, so that each document is observed by the mapping that will load it.
func (s *sampler) read(ctx context.Context, inputs record.Inputs) error {
	for {
		s.pass = pass{observations: s.library.observations(s.formats)}
		err := eachInput(ctx, inputs, func(number int, input record.Input) error {
			if s.library.inputs[number] {
				s.advance(s.position + input.Size)
				return nil
			}
			return s.readInput(ctx, input)
		})
		if err != nil || !s.needsRestart {
			return err
		}
	}
}

func (s *sampler) readInput(ctx context.Context, input record.Input) error {
	if read, ok := input.Body.(tree.Document); ok {
		// Roots of one name are one type here, so that the same formats serve all versions of a standard.
		t := docType{idoc: read.IDocType}
		if t.idoc == "" {
			t.document = "/" + read.Root.Name
		}
		s.observationOf(t).add(input.Name, read.Root)
		return nil
	}
	message, err := s.open(input)
	if err != nil || s.needsRestart {
		return err
	}
	if message.Problem != nil {
		s.problems = append(s.problems, message.Problem)
	}
	end := s.position + input.Size
	enclosed := map[*observation]bool{}
	for piece, err := range message.RawDocuments() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := s.observe(message, piece, enclosed); err != nil || s.needsRestart {
			return err
		}
		s.advance(min(s.position+int64(len(piece.Text)), end))
	}
	s.advance(end)
	return nil
}

// open opens an input, and adds types until one matches its documents, or none can.
func (s *sampler) open(input record.Input) (*codec.Message, error) {
	for {
		message, err := s.knownTypes.set().Open(input)
		if err != nil {
			return nil, err
		}
		if changed, err := s.addTypes(message); err != nil || !changed {
			return message, err
		}
		s.needsRestart = s.needsRestart || s.position > 0
	}
}

// addTypes makes a message's root a new type if no known type matches anything in it, and divides a type whose document is too large.
func (s *sampler) addTypes(message *codec.Message) (changed bool, _ error) {
	switch root := message.Root; {
	case message.Problem == nil:
	case len(s.documents) > 0 && root != nil:
		message.Problem.Cause, message.Problem.Hint = "it has no element at "+strings.Join(s.documents, " or ")+"; correct --document", ""
	case message.IsNewType && s.knownTypes.add("/"+root.Name, root.Namespace):
		return true, nil
	case message.IsNewType:
		message.Problem.Cause, message.Problem.Hint = "it is an envelope with no document in it", ""
	case len(s.documents) == 0 && slices.Contains(s.knownTypes.stubs, message.Oversized):
		entries, err := message.EntryPaths()
		if changed = s.knownTypes.divide(message.Oversized, entries); !changed {
			message.Problem.Cause, message.Problem.Hint = message.Problem.Cause+", and no repeating element makes up most of it; split it at its source", ""
		}
		return changed, err
	}
	return false, nil
}

// observe adds a document to the observation of its type. It adds the envelope too, once for each message and type:
// enclosed has the observations that already have it.
func (s *sampler) observe(message *codec.Message, piece codec.RawDocument, enclosed map[*observation]bool) error {
	if slices.Contains(s.knownTypes.given, piece.Mapping) {
		s.passedOver = true
		return nil
	}
	root, err := s.coder.Tree(message.Style, piece)
	if problem, ok := errors.AsType[*record.Problem](err); ok {
		problem.File, problem.Line = message.Name, cmp.Or(problem.Line, piece.Line)
		s.problems = append(s.problems, problem)
		return nil
	}
	if err != nil {
		return err
	}
	t := docType{idoc: piece.Type, definition: s.library.idocs[piece.Type]}
	if t.definition != nil && message.Style.Form != codec.XML {
		root = asXML(root, t.definition.Root, idoc.BeginMarker)
	}
	if m := piece.Mapping; m != nil && m.IDoc == "" {
		if holdsIDoc(root) {
			s.knownTypes.markEnvelope(m)
			s.needsRestart = true
			return nil
		}
		if root.Namespace != m.Namespace { // a type without a namespace matches any
			s.needsRestart = s.knownTypes.add(m.Document, root.Namespace)
			return nil
		}
		t = docType{document: m.Document, namespace: m.Namespace}
	}
	o := s.observationOf(t)
	o.add(message.Name, root)
	if enclosed[o] || strings.Count(t.document, "/") < 2 {
		return nil
	}
	enclosed[o] = true
	chain, err := codec.EnclosingTree(message, piece.Position)
	o.enclose(message.Name, chain)
	return err
}

// observationOf returns the observation of a type, and starts one if there is none.
func (s *sampler) observationOf(t docType) *observation {
	o := s.observations[t]
	if o == nil {
		t.idoc = strings.Clone(t.idoc)
		o = newObservation(t, s.formats)
		s.observations[t] = o
	}
	return o
}

func holdsIDoc(n *tree.Node) bool {
	return n.Name == idoc.Element || slices.ContainsFunc(n.Children, holdsIDoc)
}

// advance reports progress, except for input that an earlier pass has read.
func (s *sampler) advance(position int64) {
	s.position = position
	if s.progress != nil && position > s.reported {
		s.progress(position - s.reported)
		s.reported = position
	}
}

// sorted returns the observations in an order that does not depend on that of the inputs.
func (s *sampler) sorted() []*observation {
	return slices.SortedFunc(maps.Values(s.observations), func(a, b *observation) int {
		return cmp.Or(cmp.Compare(a.document, b.document), cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.idoc, b.idoc))
	})
}

// asXML returns a segment of a flat sample as SAP would have sent it in XML, so
// that its markers do not count as absent. What s does not define is
// left out: without a width, it could not be read into a column.
func asXML(n *tree.Node, s *definition.Segment, marker string) *tree.Node {
	marked := &tree.Node{Name: n.Name, Line: n.Line, Children: []*tree.Node{{Name: marker, Text: idoc.MarkerText}}}
	for _, child := range n.Children {
		if segment := s.Segment(child.Name); segment != nil {
			marked.Children = append(marked.Children, asXML(child, segment, idoc.SegmentMarker))
		} else if s.Field(child.Name) != nil {
			marked.Children = append(marked.Children, child)
		}
	}
	return marked
}

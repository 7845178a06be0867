package tune

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// open opens an input, and adds types until one matches its documents, or none can.
func (s *sampler) open(input record.Input) (*codec.Message, error) {
	for {
		message, err := codec.NewSet(slices.Concat(s.Known, s.defined, s.stubs)).Open(input)
		if err != nil {
			return nil, err
		}
		if changed, err := s.learnFrom(message); err != nil || !changed {
			return message, err
		}
		s.needsRestart = s.needsRestart || s.position > 0
	}
}

// learnFrom makes a message's root a new type if no known type matches anything in it, and divides a type whose document is too large.
func (s *sampler) learnFrom(message *codec.Message) (changed bool, _ error) {
	switch root := message.Root; {
	case message.Problem == nil:
	case len(s.Documents) > 0 && root != nil:
		message.Problem.Cause, message.Problem.Hint = "it has no element at "+strings.Join(s.Documents, " or ")+"; correct --document", ""
	case message.IsNewType && s.addType("/"+root.Name, root.Namespace):
		return true, nil
	case message.IsNewType:
		message.Problem.Cause, message.Problem.Hint = "it is an envelope with no document in it", ""
	case len(s.Documents) == 0 && slices.Contains(s.stubs, message.Oversized):
		entries, err := message.EntryPaths()
		if changed = s.divide(message.Oversized, entries); !changed {
			message.Problem.Cause, message.Problem.Hint = message.Problem.Cause+", and no repeating element makes up most of it; split it at its source", ""
		}
		return changed, err
	}
	return false, nil
}

// addType adds the type of the documents at a path, unless it is an envelope. It reports whether the known types changed.
func (s *sampler) addType(document, namespace string) bool {
	t := docType{document: strings.Clone(document), namespace: strings.Clone(namespace)}
	if s.isTried[t] {
		return false
	}
	s.isTried[t] = true
	s.stubs = append(s.stubs, &metadata.Mapping{Document: t.document, Namespace: t.namespace})
	return true
}

// dropEnvelope removes a type whose element holds documents, such as one that came from the empty packet <ORDERS05/>.
// Otherwise each full packet would be read as one document.
func (s *sampler) dropEnvelope(stub *metadata.Mapping) {
	s.stubs = slices.DeleteFunc(s.stubs, func(other *metadata.Mapping) bool { return other == stub })
}

// divide replaces a type whose documents are too large with the entries in them. It reports whether the known types changed.
func (s *sampler) divide(stub *metadata.Mapping, entries []string) (changed bool) {
	for _, entry := range entries {
		// What stands before the type's own path is a transport wrapper.
		if _, below, isBelow := strings.Cut(entry, stub.Document+"/"); isBelow {
			s.addType(stub.Document+"/"+below, "")
			s.dropEnvelope(stub)
			changed = true
		}
	}
	return changed
}

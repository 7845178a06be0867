// Package standard has what idocdb knows of standards such as UBL and camt: one YAML file for each.
//
// A file is a header, a line "---", and a mapping. README.md in this folder describes both.
package standard

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"os"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
)

//go:embed *.yaml
var folder embed.FS

// A Standard is one kind of document, in all its versions. It never changes, so goroutines may share it.
type Standard struct {
	Name string // for messages, such as "UBL Invoice"
	// Mapping lists the versions, and has the key, the search fields, the identities and the views.
	// Its elements are in the standard's order. They are knowledge: a document may lack them, and have others.
	Mapping *metadata.Mapping
	Sender  string // the path of the field that says who wrote a document

	repeats []string
}

// Of returns the standard of an IDoc type, or else of a document element's local name and namespace. It is nil if there is none.
func Of(idocType, root, namespace string) *Standard {
	return find(cmp.Or(idocType, root), func(s *Standard) bool {
		return s.Mapping.HasType(idocType) || idocType == "" && s.Mapping.Root.Local == root && s.Mapping.HasNamespace(namespace)
	})
}

// OfMasterData returns the standard whose outermost segment has this name and an identity, or nil. Custom IDoc types use those too.
func OfMasterData(segment string) *Standard {
	return find(segment, func(s *Standard) bool {
		e := s.Mapping.Find(segment)
		return e != nil && e.Repeats && e.Table.HasIdentity()
	})
}

// Repeats reports whether elements with this local name repeat in practice, though a sample may have only one.
// Any standard counts, since other documents are made of the same parts.
func Repeats(name string) bool {
	return find(name, func(s *Standard) bool { return slices.Contains(s.repeats, name) }) != nil
}

// find parses only the files that have a word.
func find(word string, matches func(*Standard) bool) *Standard {
	for _, f := range files() {
		if !bytes.Contains(f.text, []byte(word)) {
			continue
		}
		if s := slice.Find(f.standards(), matches); s != nil {
			return s
		}
	}
	return nil
}

type file struct {
	text      []byte
	standards func() []*Standard // parses it on first use
}

// The files are part of the program, so a mistake in one is a bug, which the tests find.
var files = sync.OnceValue(func() map[string]file {
	byName := map[string]file{}
	entries, _ := folder.ReadDir(".")
	for _, entry := range entries {
		text, _ := folder.ReadFile(entry.Name())
		byName[entry.Name()] = file{text, sync.OnceValue(func() []*Standard {
			standards, err := parse(entry.Name(), text)
			if err != nil {
				panic(fmt.Sprintf("standard: %s: %v", entry.Name(), err))
			}
			return standards
		})}
	}
	return byName
})

// header is the part of a file before its mapping.
type header struct {
	Sender  string
	Repeats []string
	// Variants has the name of each standard in the file, and the values of its parameters.
	Variants map[string]map[string]string
}

func parse(name string, text []byte) (standards []*Standard, err error) {
	above, mapping, _ := bytes.Cut(text, []byte("\n---\n"))
	var h header
	if err := yaml.Unmarshal(above, &h); err != nil {
		return nil, err
	}
	for variant, params := range h.Variants {
		m, err := metadata.Parse(name, mapping, metadata.Options{Params: params})
		if err != nil {
			return nil, err
		}
		sender := os.Expand(h.Sender, func(param string) string { return params[param] })
		standards = append(standards, &Standard{Name: variant, Mapping: m, Sender: sender, repeats: h.Repeats})
	}
	return standards, nil
}

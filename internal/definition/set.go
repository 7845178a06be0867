package definition

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/idocdb/internal/xsd"
	"example.com/idocdb/record"
)

// Set collects files of definitions, which may refer to each other. The zero value is empty.
type Set struct {
	result Definitions
	given  []*xsd.Document
	parsed map[string]*xsd.Document // by name, also those that were only referred to
	local  map[string]bool          // the names of those that are files on this machine
}

// Definitions is what a set of files holds.
type Definitions struct {
	IDocs []*IDoc
	// Schemas are those of other documents, except the files that one of them imports or includes.
	Schemas []*xsd.Schema
	Errors  []*Error // what could not be read
}

// Add adds an input if it is a schema, a WSDL or a parser export. Of any other it reads only the start.
func (s *Set) Add(input record.Input) (isDefinition bool, _ error) {
	text, k, err := read(input)
	switch {
	case err != nil:
	case k == parserExport:
		parseExport(&s.result, input.Name, text)
	case k == schemaOrWSDL:
		if d, malformed := xsd.Parse(input.Name, text); malformed != nil {
			err = malformed
		} else if s.parsed[filepath.Clean(d.Name)] == nil {
			s.given = append(s.given, s.remember(d, input.IsFile))
		}
	}
	if refusal, ok := errors.AsType[*Error](err); ok {
		s.result.Errors, err = append(s.result.Errors, refusal), nil
	}
	return k != other, err
}

func (s *Set) remember(d *xsd.Document, isLocal bool) *xsd.Document {
	if s.parsed == nil {
		s.parsed, s.local = map[string]*xsd.Document{}, map[string]bool{}
	}
	s.parsed[filepath.Clean(d.Name)], s.local[filepath.Clean(d.Name)] = d, isLocal
	return d
}

// Definitions follows the imports and includes of the schemas. Call it once, after the last Add.
func (s *Set) Definitions() Definitions {
	var others []*xsd.Schema
	for _, d := range s.given {
		if schema := xsd.Load(d, s.resolve); !s.result.addIDocsOf(schema) {
			others = append(others, schema)
		}
	}
	slices.SortFunc(others, func(a, b *xsd.Schema) int { return cmp.Or(len(b.Uses)-len(a.Uses), cmp.Compare(a.File, b.File)) })
	for _, schema := range others {
		d := s.parsed[filepath.Clean(schema.File)]
		if !slices.ContainsFunc(s.result.Schemas, func(user *xsd.Schema) bool { return slices.Contains(user.Uses, d) }) {
			s.result.Schemas = append(s.result.Schemas, schema)
		}
	}
	return s.result
}

// resolve looks where a reference points, then for a file of that name beside the referring one, and then among the inputs.
// It never uses the network, and opens files only for a schema that is itself a file.
func (s *Set) resolve(r xsd.Reference) (*xsd.Document, error) {
	location := strings.ReplaceAll(r.Location, `\`, "/")
	if unescaped, err := url.PathUnescape(location); err == nil {
		location = unescaped
	}
	folder, base := filepath.Dir(r.From), path.Base(location)
	if !filepath.IsAbs(location) {
		location = filepath.Join(folder, location)
	}
	if r.Location != "" {
		for _, name := range []string{filepath.Clean(location), filepath.Join(folder, base)} {
			if d, err := s.open(name, s.local[filepath.Clean(r.From)]); name != filepath.Clean(r.From) && !errors.Is(err, fs.ErrNotExist) {
				return d, err
			}
		}
	}
	for _, d := range s.given {
		if r.Namespace != "" && d.Defines(r.Namespace) || r.Namespace == "" && strings.EqualFold(filepath.Base(d.Name), base) {
			return d, nil
		}
	}
	return nil, errors.New("nothing is downloaded; put that file beside this one, or give it as another input")
}

func (s *Set) open(name string, mayOpenFiles bool) (*xsd.Document, error) {
	if d := s.parsed[name]; d != nil {
		return d, nil
	}
	if !mayOpenFiles {
		return nil, fs.ErrNotExist
	}
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	body, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	text, k, err := read(record.Input{Name: name, Body: body, Size: info.Size()})
	if err != nil || k != schemaOrWSDL {
		return nil, cmp.Or(err, fmt.Errorf("%s is not an XML schema", name))
	}
	d, malformed := xsd.Parse(name, text)
	if malformed != nil {
		return nil, malformed
	}
	return s.remember(d, true), nil
}

// Is reports whether an input is a schema, a WSDL or a parser export.
func Is(input record.Input) (bool, error) {
	k, _, err := recognize(input)
	return k != other, err
}

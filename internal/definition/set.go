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
	f, err := read(input)
	if f == nil || err != nil {
		return false, err
	}
	s.result.IDocs = append(s.result.IDocs, f.idocs...)
	s.result.Errors = append(s.result.Errors, f.errors...)
	if f.schema != nil && s.parsed[filepath.Clean(input.Name)] == nil {
		s.given = append(s.given, f.schema)
		s.remember(f.schema, input.IsFile)
	}
	return true, nil
}

func (s *Set) remember(d *xsd.Document, isLocal bool) {
	if s.parsed == nil {
		s.parsed, s.local = map[string]*xsd.Document{}, map[string]bool{}
	}
	s.parsed[filepath.Clean(d.Name)], s.local[filepath.Clean(d.Name)] = d, isLocal
}

// Definitions follows the imports and includes of the schemas. Call it once, after the last Add.
func (s *Set) Definitions() Definitions {
	var others []*xsd.Schema
	for _, d := range s.given {
		schema := xsd.Load(d, s.resolve)
		idocs, errs := idocsOf(schema)
		s.result.IDocs, s.result.Errors = append(s.result.IDocs, idocs...), append(s.result.Errors, errs...)
		if len(idocs) == 0 && len(errs) == 0 {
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
	switch f, err := read(record.Input{Name: name, Body: body, Size: info.Size()}); {
	case err != nil:
		return nil, err
	case f != nil && len(f.errors) > 0:
		return nil, fmt.Errorf("%s: %s", name, f.errors[0].Cause)
	case f == nil || f.schema == nil:
		return nil, fmt.Errorf("%s is not an XML schema", name)
	default:
		s.remember(f.schema, true)
		return f.schema, nil
	}
}

// Is reports whether an input is a schema, a WSDL or a parser export.
func Is(input record.Input) (bool, error) {
	parse, _, err := recognize(input)
	return parse != nil, err
}

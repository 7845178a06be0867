package definition

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/standard"
	"example.com/idocdb/internal/xsd"
	"example.com/idocdb/record"
)

// A Library is the definitions among some inputs.
type Library struct {
	IDocs map[string]*IDoc // by type
	// Schemas are those of other documents, except the files that one of them imports or includes.
	Schemas  []*xsd.Schema
	Problems []*record.Problem // what could not be read
	Size     int64             // of the definitions
	Samples  record.Inputs     // all other inputs
}

// IDocOf returns the definition of an IDoc type, or else that of another version of its standard, or nil.
func (l *Library) IDocOf(idocType string) *IDoc {
	defined := l.IDocs[idocType]
	if defined != nil || len(l.IDocs) == 0 {
		return defined
	}
	if s := standard.Of(idocType, "", ""); s != nil {
		for _, version := range s.Mapping.IDocTypes() {
			defined = cmp.Or(defined, l.IDocs[version])
		}
	}
	return defined
}

// A reader collects files of definitions, which may refer to each other.
type reader struct {
	Library
	found  []*IDoc // not merged yet
	given  []*xsd.Document
	parsed map[string]*xsd.Document // by their clean names, also those that were only referred to
	isFile map[string]bool          // the names of those that are files on this machine
}

// Read reads the schemas, WSDLs and parser exports among the inputs. Of any other it reads only the start.
func Read(ctx context.Context, inputs record.Inputs) (*Library, error) {
	r := &reader{Library: Library{IDocs: map[string]*IDoc{}}, parsed: map[string]*xsd.Document{}, isFile: map[string]bool{}}
	numbers, number := map[int]bool{}, 0
	for input, err := range inputs {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		isDefinition, err := Is(input)
		if isDefinition {
			numbers[number], r.Size, err = true, r.Size+input.Size, r.add(input)
		}
		if refusal, ok := errors.AsType[*record.Problem](err); ok && isDefinition {
			r.Problems = append(r.Problems, refusal)
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", input.Name, err)
		}
		number++
	}
	r.Samples = func(yield func(record.Input, error) bool) {
		number := 0
		for input, err := range inputs {
			if !numbers[number] && !yield(input, cmp.Or(err, ctx.Err())) {
				return
			}
			number++
		}
	}
	r.loadSchemas()
	r.merge()
	return new(r.Library), nil
}

func (r *reader) add(input record.Input) error {
	text, err := read(input)
	switch {
	case err != nil:
	case !strings.HasPrefix(strings.TrimSpace(text), "<"):
		r.parseExport(input.Name, text)
	case r.parsed[filepath.Clean(input.Name)] == nil:
		d, err := r.parse(input, text)
		if err != nil {
			return err
		}
		r.given = append(r.given, d)
	}
	return err
}

func (r *reader) parse(input record.Input, text string) (*xsd.Document, error) {
	d, err := xsd.Parse(input.Name, text)
	r.parsed[filepath.Clean(input.Name)], r.isFile[input.Name] = d, input.IsFile
	return d, err
}

// loadSchemas follows the imports and includes of the given schemas.
func (r *reader) loadSchemas() {
	var others []*xsd.Schema
	for _, d := range r.given {
		if schema := xsd.Load(d, r.resolve); !r.addIDocsOf(schema) {
			others = append(others, schema)
		}
	}
	slices.SortFunc(others, func(a, b *xsd.Schema) int { return cmp.Or(len(b.Uses)-len(a.Uses), cmp.Compare(a.File, b.File)) })
	for _, schema := range others {
		if !slices.ContainsFunc(r.Schemas, func(user *xsd.Schema) bool { return user.Uses[schema.File] }) {
			r.Schemas = append(r.Schemas, schema)
		}
	}
	for _, schema := range r.Schemas {
		schema.Peers = r.Schemas
	}
}

// resolve looks where a reference points, then for a file of that name beside the referring one, and then among the inputs.
// It never uses the network, and opens files only for a schema that is itself a file.
func (r *reader) resolve(to xsd.Reference) (*xsd.Document, error) {
	location := strings.ReplaceAll(to.Location, `\`, "/")
	if unescaped, err := url.PathUnescape(location); err == nil {
		location = unescaped
	}
	folder, base := filepath.Dir(to.From), path.Base(location)
	if !filepath.IsAbs(location) {
		location = filepath.Join(folder, location)
	}
	if to.Location != "" {
		for _, name := range []string{filepath.Clean(location), filepath.Join(folder, base)} {
			if d, err := r.open(name, r.isFile[to.From]); name != filepath.Clean(to.From) && !errors.Is(err, fs.ErrNotExist) {
				return d, err
			}
		}
	}
	for _, d := range r.given {
		if to.Namespace != "" && d.Defines(to.Namespace) || to.Namespace == "" && strings.EqualFold(filepath.Base(d.Name), base) {
			return d, nil
		}
	}
	return nil, errors.New("nothing is downloaded; put that file beside this one, or give it as another input")
}

func (r *reader) open(name string, mayOpenFiles bool) (*xsd.Document, error) {
	if d := r.parsed[name]; d != nil {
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
	input := record.Input{Name: name, Body: body, Size: info.Size(), IsFile: true}
	text, err := read(input)
	if err != nil {
		return nil, err
	}
	return r.parse(input, text)
}

const headSize = 4 << 10

var exportKeyword = regexp.MustCompile(`(?m)(^|\r)\s*BEGIN_(RECORD_SECTION|SEGMENT_SECTION|IDOC)\s`)

// Is reports whether an input is a schema, a WSDL or a parser export. It reads only the start.
func Is(input record.Input) (bool, error) {
	set, start, err := startOf(input)
	if strings.HasPrefix(start, "<") {
		return xsd.IsRoot(rootName(set.NewReader(input.Reader()))), nil
	}
	return exportKeyword.MatchString(start + "\n"), err
}

// startOf returns the charset of an input and its first text, which is empty if the charset is unknown.
func startOf(input record.Input) (set charset.Charset, _ string, _ error) {
	first, err := io.ReadAll(io.LimitReader(input.Reader(), headSize))
	if err != nil {
		return set, "", err
	}
	head, encoding := string(first), input.Encoding
	switch strings.IndexByte(head, 0) { // UTF-16 without a byte order mark
	case 0:
		encoding = "UTF-16BE"
	case 1:
		encoding = "UTF-16LE"
	}
	set, unknown := charset.Of(head, encoding)
	if unknown != nil {
		return set, "", nil //nolint:nilerr // the reader of documents reports it
	}
	start, _ := io.ReadAll(set.NewReader(strings.NewReader(head))) // it may end in mid-character
	return set, strings.TrimSpace(strings.TrimPrefix(string(start), charset.BOM)), nil
}

// rootName returns the name of the first element in r, or else the zero name.
func rootName(r io.Reader) xml.Name {
	decoder := xml.NewDecoder(r)
	decoder.Strict = false // a schema's first tag may use its entities
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for {
		token, err := decoder.Token()
		if start, ok := token.(xml.StartElement); ok || err != nil {
			return start.Name
		}
	}
}

// read returns the text of a definition. A [*record.Problem] refuses it.
func read(input record.Input) (string, error) {
	if input.Size > xsd.MaxFileSize {
		return "", &record.Problem{Reason: record.Unusable, File: input.Name, Cause: fmt.Sprintf("a definition may have at most %d MiB", xsd.MaxFileSize>>20)}
	}
	set, _, errStart := startOf(input)
	text, err := io.ReadAll(set.NewReader(input.Reader()))
	if err == nil && !utf8.Valid(text) { // SAP GUI saves Latin-1 without declaring it
		latin1, _ := charset.Lookup("ISO-8859-1")
		text, err = io.ReadAll(latin1.NewReader(input.Reader()))
	}
	if loss, ok := errors.AsType[*charset.LossError](err); ok {
		err = &record.Problem{Reason: record.Unusable, File: input.Name, Line: loss.Line, Cause: loss.Error()}
	}
	return strings.TrimPrefix(string(text), charset.BOM), cmp.Or(errStart, err)
}

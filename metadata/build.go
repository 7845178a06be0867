package metadata

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/sqlname"
	"example.com/idocdb/internal/xmlscan"
)

// MaxTables is how many tables a mapping may have.
const MaxTables = 1000

const (
	maxColumns = 1500 // PostgreSQL allows 1,600, with those that every table has and those dropped
	maxDepth   = 200
	maxWidth   = 1_000_000

	defaultFormat = "text"
	elementsKey   = "elements"
	formatKey     = "format"
	notFlat       = "none" // as a width
	documentTable = "document"
	recordField   = "record"
	ownText       = "." // the path from an element to itself
)

var formatterName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// A builder makes a Mapping of a Spec, and stops after the first step that finds a mistake.
type builder struct {
	mistakes
	mapping  *Mapping
	spec     *Spec
	source   string                 // as the user wrote it
	origins  map[*ElementSpec]entry // where each element stands in source
	registry *formatter.Registry

	chains    map[string]*formatter.Chain // by format; most fields share a few
	relations map[string]Position         // tables and views share their names
	columns   map[string]Position         // by table.column
}

func build(source string, document node, registry *formatter.Registry) (*Mapping, error) {
	spec, err := decodeSpec(document)
	if err != nil {
		return nil, err
	}
	top := entry{node{&yaml.Node{Line: document.Line, Column: document.Column}}, document}
	b := &builder{
		mapping: &Mapping{
			Name:            spec.Name,
			IDoc:            spec.IDoc,
			OtherIDocs:      spec.OtherIDocs,
			OtherNamespaces: spec.OtherNamespaces,
			Document:        spec.Document,
			Namespace:       spec.Namespace,
			Unqualified:     spec.Unqualified,
			NamespaceAware:  spec.NamespaceAware,
			RejectUnmapped:  spec.Unmapped == Reject,
			Evolve:          cmp.Or(spec.Evolve, EvolveAdd),
			Namespaces:      maps.Clone(spec.Namespaces),
			Widths:          spec.Widths,
			spec:            spec,
			around:          map[int]*Element{},
		},
		spec:      spec,
		source:    source,
		origins:   map[*ElementSpec]entry{&spec.Root: top},
		registry:  registry,
		chains:    map[string]*formatter.Chain{},
		relations: map[string]Position{},
		columns:   map[string]Position{},
	}
	for _, step := range []func(top entry){
		b.checkName, b.addSelector, b.checkNamespaces, b.checkFormatters, b.addRoot, b.addKey, b.checkTypeField, b.addSenders, b.addCurrent, b.addSearch, b.addViews,
	} {
		if step(top); b.err != nil {
			return nil, b.err
		}
	}
	return b.mapping, nil
}

func (b *builder) checkName(top entry) {
	if b.spec.Name == "" {
		b.fail(top.key, "the mapping needs name:, which is also its PostgreSQL schema")
	}
	if err := sqlname.CheckSchema(b.spec.Name); err != nil {
		b.fail(top.field("name").value, "%v; choose another name", err)
	}
}

func (b *builder) checkNamespaces(top entry) {
	for _, field := range top.field("namespaces").value.entries() {
		prefix, uri := field.key.Value, field.value.Value
		switch {
		case !xmlscan.IsLocalName(prefix):
			b.fail(field.key, "%q is not a prefix; write an XML name without a colon", prefix)
		case prefix == "xmlns" || (prefix == "xml") != (uri == xmlscan.XMLNamespace):
			b.fail(field.key, "XML reserves the prefixes xml and xmlns, and the namespace of xml; remove this line")
		case !isXMLText(uri):
			b.fail(field.value, "the namespace has a character that XML does not allow; remove it")
		}
	}
}

// checkFormatters compiles each named format, so that a mistake is found where it is made, used or not.
func (b *builder) checkFormatters(top entry) {
	for _, field := range top.field("formatters").value.entries() {
		if !formatterName.MatchString(field.key.Value) {
			b.fail(field.key, "%q cannot name a formatter; use letters, digits and _, as in AMOUNT", field.key.Value)
		}
		b.compile(field.value.Value, field.value, 0)
	}
}

// compile compiles a format that stands in a scalar, from a character offset on.
func (b *builder) compile(format string, in node, offset int) *formatter.Chain {
	if b.chains[format] == nil {
		b.chains[format] = b.compileWith(b.spec.Formatters, format, in, offset)
	}
	return b.chains[format]
}

func (b *builder) compileWith(named map[string]string, format string, in node, offset int) *formatter.Chain {
	chain, err := b.registry.Compile(format, named)
	if located, ok := errors.AsType[*formatter.Error](err); ok {
		b.fail(in.within(b.source, offset+located.Offset), "%s", located.Message)
		chain, _ = b.registry.Compile(defaultFormat, nil)
	}
	return chain
}

// cutFormat reads "PATHS" or "PATHS | format". Without a format, the chain is nil.
func (b *builder) cutFormat(in node) (paths string, chain *formatter.Chain) {
	paths, format, piped := strings.Cut(in.Value, "|")
	if piped {
		chain = b.compile(format, in, utf8.RuneCountInString(paths+"|"))
		b.mapping.partFormats = append(b.mapping.partFormats, chain)
	}
	return paths, chain
}

func (b *builder) addRoot(top entry) {
	m := b.mapping
	name := documentTable // a text record has no element
	switch {
	case m.IDoc != "":
		name = idoc.Element
	case m.Document != "":
		name = m.Document[strings.LastIndexByte(m.Document, '/')+1:]
	}
	m.Root = &Element{Name: name, Local: name, Namespace: m.Namespace, Repeats: true, Position: top.key.position(), spec: &b.spec.Root}
	m.Root.Table = &Table{Name: documentTable, Element: m.Root}
	m.Tables, m.Relations = []*Table{m.Root.Table}, []string{documentTable}
	b.addElement(m.Root, 0)
}

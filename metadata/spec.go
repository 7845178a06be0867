package metadata

import (
	_ "embed"
	"maps"
	"reflect"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
)

// The values of [Spec.Unmapped] and [ElementSpec.Invalid].
const (
	Keep   = "keep"
	Reject = "reject"
)

// The values of [Spec.Widths] and [Mapping.Widths].
const (
	Characters = "characters"
	Bytes      = "bytes"
)

// The values of [Spec.Evolve] and [Mapping.Evolve].
const (
	EvolveAll  = "all"  // also gives tables to elements that begin to repeat, and other types to guessed columns
	EvolveAdd  = "add"  // adds versions, tables and columns, and widens formats
	EvolveNone = "none" // changes nothing
)

// The values of [ElementSpec.Repeats].
const (
	Never = "never"
	Maybe = "maybe"
)

// Spec is a mapping as it is written, for programs that write mappings. A zero
// field is a key left out. Nothing checks a Spec until its YAML is parsed.
// The tags give each field its key; the type [key] describes them.
type Spec struct {
	Name           string                `key:"name"`
	IDoc           string                `key:"idoc,one" others:"OtherIDocs"`
	Document       string                `key:"document"`
	Namespace      string                `key:"namespace,one" others:"OtherNamespaces"`
	Unqualified    bool                  `key:"unqualified"`
	NamespaceAware bool                  `key:"namespace_aware"`
	Records        string                `key:"records"`
	When           map[string][]string   `key:"when,one"` // the path of a control record's field, to its values
	Key            []string              `key:"key"`      // each "PATH" or "PATH or PATH", and then perhaps "| format"
	Current        CurrentSpec           `key:"current"`
	Unmapped       string                `key:"unmapped" oneof:"keep reject"`
	Evolve         string                `key:"evolve" oneof:"all add none"`
	Widths         string                `key:"widths" oneof:"characters bytes"`
	Formatters     map[string]string     `key:"formatters,lines"` // name to format
	Senders        map[string]SenderSpec `key:"senders,lines"`
	Views          map[string]ViewSpec   `key:"views,lines"`
	Namespaces     map[string]string     `key:"namespaces,lines"` // prefix to URI

	OtherIDocs, OtherNamespaces []string // follow IDoc and Namespace in a list

	// Root is the document element, whose keys stand at the top level. It lacks those that are tagged "below".
	Root ElementSpec
}

// CurrentSpec is the entry current, which says how documents change the objects that have an identity.
type CurrentSpec struct {
	Order    []string `key:"order"`    // paths of fields
	Function string   `key:"function"` // the name of a field of each segment
}

// SenderSpec is an entry under senders.
type SenderSpec struct {
	When       map[string][]string `key:"when,one"`         // the path of a field, to its values
	Formatters map[string]string   `key:"formatters,lines"` // in place of the mapping's own
}

// ViewSpec is an entry under views.
type ViewSpec struct {
	Rows     string       `key:"rows"`
	Negative string       `key:"negative"`
	Same     []string     `key:"same"` // names of its columns
	Prefer   string       `key:"prefer"`
	Latest   []string     `key:"latest"`
	Order    []string     `key:"order"`
	Columns  []DeriveSpec `key:"columns,lines"` // each has one part: its expression
}

// FormattersOf returns the named formats as a sender has them. The result is the caller's to change.
func (s *Spec) FormattersOf(sender string) map[string]string {
	named := map[string]string{}
	maps.Copy(named, s.Formatters)
	maps.Copy(named, s.Senders[sender].Formatters)
	return named
}

// ElementSpec is an entry under elements. Its text has a column if it has a Format or a Column.
type ElementSpec struct {
	Name        string          // POSEX, cbc:ID, @SEGMENT
	Table       string          `key:"table,below"`
	Into        string          `key:"into"`
	Identity    []string        `key:"identity,empty"` // each "PATH" or "PATH or PATH". Only nil leaves the key out
	Column      string          `key:"column"`
	Format      string          `key:"format"`
	Guess       bool            // the format is written in guess(…)
	Fixed       formatter.Value `key:"fixed,below"`
	Default     formatter.Value `key:"default"`
	Mixed       bool            `key:"mixed"`
	Invalid     string          `key:"invalid" oneof:"keep reject"`
	Extensible  bool            `key:"extensible"`
	Repeats     string          `key:"repeats" oneof:"never maybe"` // holds for the elements below it too
	Irregular   bool            `key:"irregular"`
	Required    bool            `key:"required,below"`
	Volatile    bool            `key:"volatile,below"`
	Search      bool            `key:"search,below"`
	Width       int             `key:"width,below"`
	Definitions []string        `key:"definition,below,one"`
	Qualifier   string          `key:"qualifier,below"` // the path of a field, from this element
	Values      []string        `key:"values,below"`
	Description string          `key:"description,empty"`
	Children    []*ElementSpec  `key:"elements,lines"`
	Derive      []DeriveSpec    `key:"derive,lines"`
}

// DeriveSpec is an entry under derive.
type DeriveSpec struct {
	Name  string   // of the column
	Parts []string // each "PATH" or "PATH | format"
}

const guessOpening = "guess("

// readGuess takes the mark off a format, and writeGuess puts it back.
func (e *ElementSpec) readGuess() {
	if inner, isMarked := strings.CutPrefix(e.Format, guessOpening); isMarked && len(inner) > 1 && strings.HasSuffix(inner, ")") {
		e.Format, e.Guess = strings.TrimSuffix(inner, ")"), true
	}
}

func (e ElementSpec) writeGuess() ElementSpec {
	if e.Guess && e.Format != "" {
		e.Format = guessOpening + e.Format + ")"
	}
	return e
}

func (e *ElementSpec) hasColumn() bool { return e.Format != "" || e.Column != "" }

// Find returns the element whose [Element.Path] is path, or nil.
func (s *Spec) Find(path string) *ElementSpec {
	e := &s.Root
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		i := e.Index(name)
		if i < 0 {
			return nil
		}
		e = e.Children[i]
	}
	return e
}

// Index returns the place of the child with that name, or -1.
func (e *ElementSpec) Index(name string) int {
	return slices.IndexFunc(e.Children, func(child *ElementSpec) bool { return child.Name == name })
}

// A key of the YAML is a field of a Spec. Reading, writing, copying and editing all follow the fields' tags,
// so a new key needs only its field, and its description in mapping.schema.json.
//
// The tag `key` has its name, and then any of these options:
//
//	below  the document element cannot have it
//	empty  an empty text or list is a value
//	one    a list of one text is written without brackets
//	lines  a map has a line for each entry
//
// The tag `oneof` lists the texts that are allowed, and `others` names the field for the rest of a list.
type key struct {
	name    string
	options []string
	oneOf   []string
	field   []int // as in [reflect.StructField.Index]
	others  []int
}

func (k key) is(option string) bool { return slices.Contains(k.options, option) }

var (
	elementKeys = keysOf(reflect.TypeFor[ElementSpec]())
	topKeys     = keysOf(reflect.TypeFor[Spec]())
)

// keysOf returns the keys of a struct in the order of its fields.
func keysOf(t reflect.Type) (keys []key) {
	for field := range t.Fields() {
		if field.Type == reflect.TypeFor[ElementSpec]() { // the document element
			for _, k := range keysOf(field.Type) {
				if k.field = slices.Concat(field.Index, k.field); !k.is("below") {
					keys = append(keys, k)
				}
			}
		} else if tag := strings.Split(field.Tag.Get("key"), ","); tag[0] != "" {
			others, _ := t.FieldByName(field.Tag.Get("others"))
			keys = append(keys, key{tag[0], tag[1:], strings.Fields(field.Tag.Get("oneof")), field.Index, others.Index})
		}
	}
	return keys
}

// JSONSchema describes a mapping file, for editors. [Parse] checks more than it can say.
//
//go:embed mapping.schema.json
var JSONSchema string

package metadata

import (
	_ "embed"
	"reflect"
	"slices"
	"strings"
)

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

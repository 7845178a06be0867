package metadata

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/phrase"
)

// origins says where each element of a Spec stands in the YAML.
type origins map[*ElementSpec]entry

// A reader checks the shape of one key's value, and stores it.
type reader func(entry) error

// decodeSpec turns YAML into a Spec. It checks keys and the shape of their values; build checks their meaning.
func decodeSpec(top *node) (*Spec, origins, error) {
	if top.kind != mapNode {
		return nil, nil, top.errorf("expected keys such as name: and elements:")
	}
	s := &Spec{}
	o := origins{&s.Root: {key: &node{Position: top.Position}, value: top}}
	readers := o.sharedKeys(&s.Root)
	maps.Copy(readers, map[string]reader{
		"name":            readText(&s.Name),
		"idoc":            readOneOrMore(&s.IDoc, &s.OtherIDocs),
		"when":            readListMap(&s.When),
		"document":        readText(&s.Document),
		"namespace":       readOneOrMore(&s.Namespace, &s.OtherNamespaces),
		"unqualified":     readBool(&s.Unqualified),
		"namespace_aware": readBool(&s.NamespaceAware),
		"records":         readText(&s.Records),
		"key":             readList(&s.Key),
		"current":         readCurrent(&s.Current),
		"unmapped":        readEither(&s.Unmapped, Keep, Reject),
		"widths":          readEither(&s.Widths, Characters, Bytes),
		"formatters":      readTextMap(&s.Formatters),
		"namespaces":      readTextMap(&s.Namespaces),
	})
	return s, o, readKeys(top, readers)
}

// sharedKeys returns the keys that both the top level and an element may have.
func (o origins) sharedKeys(e *ElementSpec) map[string]reader {
	return map[string]reader{
		"format":      readText(&e.Format),
		"column":      readText(&e.Column),
		"invalid":     readEither(&e.Invalid, Keep, Reject),
		"irregular":   readBool(&e.Irregular),
		"extensible":  readBool(&e.Extensible),
		"description": readAnyText(&e.Description),
		"identity": func(field entry) error {
			e.Identity = []string{} // an empty list is an identity too
			return readList(&e.Identity)(field)
		},
		"elements": readMap(func(field entry) error {
			child, err := o.decodeElement(field)
			e.Children = append(e.Children, child)
			return err
		}),
		"derive": readMap(func(field entry) error {
			derived := DeriveSpec{Name: field.key.text}
			err := readList(&derived.Parts)(field)
			e.Derive = append(e.Derive, derived)
			return err
		}),
	}
}

func (o origins) decodeElement(from entry) (*ElementSpec, error) {
	e := &ElementSpec{Name: from.key.text}
	o[e] = from
	if from.value.kind == scalarNode {
		return e, readText(&e.Format)(from)
	}
	if len(from.value.entries) == 0 {
		return nil, from.value.errorf("%s needs a format, such as text; for an element with no content, write {elements: {}}", e.Name)
	}
	readers := o.sharedKeys(e)
	maps.Copy(readers, map[string]reader{
		"table":      readText(&e.Table),
		"fixed":      readFixed(&e.Fixed),
		"required":   readBool(&e.Required),
		"volatile":   readBool(&e.Volatile),
		"search":     readBool(&e.Search),
		"width":      readWidth(&e.Width),
		"definition": readList(&e.Definitions),
		"qualifier":  readText(&e.Qualifier),
		"values":     readList(&e.Values),
	})
	if err := readKeys(from.value, readers); err != nil {
		return nil, err
	}
	if !from.value.has("elements") && !e.hasColumn() && !e.Fixed.Valid {
		e.Format = defaultFormat
	}
	return e, nil
}

func readKeys(n *node, readers map[string]reader) error {
	for _, field := range n.entries {
		read, ok := readers[field.key.text]
		if !ok {
			return unknownKey(field, slices.Sorted(maps.Keys(readers)))
		}
		if err := read(field); err != nil {
			return err
		}
	}
	return nil
}

func unknownKey(field entry, known []string) error {
	key := field.key
	if key.layout == inFlow && field.value.kind == emptyNode {
		return key.errorf("unknown key %q; inside { }, put a format that has a comma in single quotes", key.text)
	}
	if suggestion := phrase.Nearest(key.text, known); suggestion != "" {
		return key.errorf("unknown key %q; did you mean %s?", key.text, suggestion)
	}
	if !slices.Contains(known, elementsKey) {
		return key.errorf("unknown key %q; the keys here are %s", key.text, strings.Join(known, ", "))
	}
	return key.errorf("unknown key %q; child elements go under elements:, and the keys here are %s", key.text, strings.Join(known, ", "))
}

func readAnyText(into *string) reader {
	return func(field entry) error {
		switch field.value.kind {
		case scalarNode:
			*into = field.value.text
			return nil
		case emptyNode:
			return field.value.errorf("%s needs a value", field.key.text)
		default:
			return field.value.errorf("%s takes text; put text that starts with [ or {, or holds a colon, in single quotes", field.key.text)
		}
	}
}

// readText refuses empty text, which a Spec could not tell from a missing key.
func readText(into *string) reader {
	return func(field entry) error {
		if err := readAnyText(into)(field); err != nil {
			return err
		}
		if *into == "" {
			return field.value.errorf("%s needs a value", field.key.text)
		}
		return nil
	}
}

func readFixed(into *formatter.Value) reader {
	return func(field entry) error {
		into.Valid = true
		return readAnyText(&into.Text)(field)
	}
}

func readEither(into *string, one, other string) reader {
	return func(field entry) error {
		if *into = field.value.text; *into != one && *into != other {
			return field.value.errorf("%s must be %s or %s", field.key.text, one, other)
		}
		return nil
	}
}

func readBool(into *bool) reader {
	return func(field entry) error {
		text := strings.ToLower(field.value.text)
		if text != "true" && text != "false" {
			return field.value.errorf("%s must be true or false", field.key.text)
		}
		*into = text == "true"
		return nil
	}
}

func readWidth(into *int) reader {
	return func(field entry) error {
		if field.value.text == "none" {
			*into = NotFlat
			return nil
		}
		width, err := strconv.Atoi(field.value.text)
		if err != nil || width < 1 || width > maxWidth {
			return field.value.errorf("width must be a number from 1 to %d, or none", maxWidth)
		}
		*into = width
		return nil
	}
}

func readCurrent(into *CurrentSpec) reader {
	return func(field entry) error {
		if field.value.kind != mapNode {
			return field.value.errorf("current takes order and function, as in {order: [EDI_DC40/SERIAL], function: MSGFN}")
		}
		return readKeys(field.value, map[string]reader{"order": readList(&into.Order), "function": readText(&into.Function)})
	}
}

// readList takes a list of texts, or one text.
func readList(into *[]string) reader {
	return func(field entry) error {
		for _, item := range field.value.list() {
			var text string
			if err := readAnyText(&text)(entry{field.key, item}); err != nil {
				return err
			}
			*into = append(*into, text)
		}
		return nil
	}
}

func readOneOrMore(first *string, others *[]string) reader {
	return func(field entry) error {
		var all []string
		if err := readList(&all)(field); err != nil {
			return err
		}
		if len(all) == 0 || slices.Contains(all, "") {
			return field.value.errorf("%s needs a value", field.key.text)
		}
		*first, *others = all[0], append([]string(nil), all[1:]...)
		return nil
	}
}

func readListMap(into *map[string][]string) reader {
	return readMap(func(field entry) error {
		var list []string
		err := readList(&list)(field)
		if *into == nil {
			*into = map[string][]string{}
		}
		(*into)[field.key.text] = list
		return err
	})
}

func readMap(each reader) reader {
	return func(field entry) error {
		if field.value.kind != mapNode {
			return field.value.errorf("%s takes indented lines of NAME: value, or {} for none", field.key.text)
		}
		for _, inner := range field.value.entries {
			if err := each(inner); err != nil {
				return err
			}
		}
		return nil
	}
}

func readTextMap(into *map[string]string) reader {
	return readMap(func(field entry) error {
		var text string
		err := readText(&text)(field)
		if *into == nil {
			*into = map[string]string{}
		}
		(*into)[field.key.text] = text
		return err
	})
}

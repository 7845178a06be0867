package metadata

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/phrase"
)

// decodeSpec checks keys and the shape of their values; build checks their meaning.
func decodeSpec(top node) (*Spec, error) {
	if !top.isMap() {
		return nil, top.errorf("expected keys such as name: and elements:")
	}
	s := &Spec{}
	return s, decodeKeys(top, topKeys, reflect.ValueOf(s).Elem())
}

func decodeElement(from entry) (e *ElementSpec, err error) {
	e = &ElementSpec{Name: from.key.Value}
	if from.value.isText() && !from.value.isEmpty() {
		e.Format, err = decodeText(from, false)
		return e, err
	}
	if !from.value.isMap() || len(from.value.Content) == 0 {
		return nil, from.value.errorf("%s needs a format, such as text; for an element with no content, write {elements: {}}", e.Name)
	}
	err = decodeKeys(from.value, elementKeys, reflect.ValueOf(e).Elem())
	if !from.value.has(elementsKey) && !e.hasColumn() && !e.Fixed.Valid {
		e.Format = defaultFormat
	}
	return e, err
}

func decodeKeys(n node, keys []key, into reflect.Value) error {
	for _, field := range n.entries() {
		i := slices.IndexFunc(keys, func(k key) bool { return k.name == field.key.Value })
		if i < 0 {
			return unknownKey(n, field, keys)
		}
		k := keys[i]
		if k.others == nil {
			if err := k.decode(field, into.FieldByIndex(k.field)); err != nil {
				return err
			}
			continue
		}
		all, err := decodeList(field)
		if err != nil || len(all) == 0 || slices.Contains(all, "") {
			return cmp.Or(err, needsValue(field))
		}
		into.FieldByIndex(k.field).SetString(all[0])
		into.FieldByIndex(k.others).Set(reflect.ValueOf(append([]string(nil), all[1:]...)))
	}
	return nil
}

func unknownKey(in node, field entry, keys []key) error {
	var known []string
	for _, k := range keys {
		known = append(known, k.name)
	}
	slices.Sort(known)
	at, name := field.key, field.key.Value
	if in.isFlow() && field.value.isEmpty() {
		return at.errorf("unknown key %q; inside { }, put a format that has a comma in single quotes", name)
	}
	if suggestion := phrase.Nearest(name, known); suggestion != "" {
		return at.errorf("unknown key %q; did you mean %s?", name, suggestion)
	}
	if !slices.Contains(known, elementsKey) {
		return at.errorf("unknown key %q; the keys here are %s", name, strings.Join(known, ", "))
	}
	return at.errorf("unknown key %q; child elements go under elements:, and the keys here are %s", name, strings.Join(known, ", "))
}

// decode stores a value in a field of any type that a Spec uses.
func (k key) decode(field entry, into reflect.Value) (err error) {
	name, text := field.key.Value, field.value.Value
	switch value := into.Addr().Interface().(type) {
	case *string:
		if len(k.oneOf) > 0 && !slices.Contains(k.oneOf, text) {
			return field.value.errorf("%s must be %s", name, strings.Join(k.oneOf, " or "))
		}
		*value, err = decodeText(field, k.is("empty"))
	case *formatter.Value:
		value.Valid = true
		value.Text, err = decodeText(field, true)
	case *bool:
		if *value = strings.EqualFold(text, "true"); !*value && !strings.EqualFold(text, "false") {
			return field.value.errorf("%s must be true or false", name)
		}
	case *int:
		if text == notFlat {
			*value = NotFlat
		} else if *value, err = strconv.Atoi(text); err != nil || *value < 1 || *value > maxWidth {
			return field.value.errorf("%s must be a number from 1 to %d, or none", name, maxWidth)
		}
	case *[]string:
		if *value, err = decodeList(field); *value == nil && k.is("empty") {
			*value = []string{}
		}
	default:
		return k.decodeMap(field, into)
	}
	return err
}

// decodeMap stores a map in a struct, a Go map, or a list of what has a name.
func (k key) decodeMap(field entry, into reflect.Value) error {
	if !field.value.isMap() {
		return field.value.errorf("%s takes indented lines of NAME: value, or {} for none", field.key.Value)
	}
	if into.Kind() == reflect.Struct {
		return decodeKeys(field.value, keysOf(into.Type()), into)
	}
	for _, inner := range field.value.entries() {
		var err error
		switch list := into.Addr().Interface().(type) {
		case *[]*ElementSpec:
			var child *ElementSpec
			child, err = decodeElement(inner)
			*list = append(*list, child)
		case *[]DeriveSpec:
			derived := DeriveSpec{Name: inner.key.Value}
			derived.Parts, err = decodeList(inner)
			*list = append(*list, derived)
		default:
			if into.IsNil() {
				into.Set(reflect.MakeMap(into.Type()))
			}
			value := reflect.New(into.Type().Elem()).Elem()
			err = k.decode(inner, value)
			into.SetMapIndex(reflect.ValueOf(inner.key.Value), value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// decodeText usually refuses empty text, which a Spec could not tell from a missing key.
func decodeText(field entry, mayBeEmpty bool) (string, error) {
	switch value := field.value; {
	case !value.isText():
		return "", value.errorf("%s takes text; put text that starts with [ or {, or holds a colon, in single quotes", field.key.Value)
	case value.isEmpty() || value.Value == "" && !mayBeEmpty:
		return "", needsValue(field)
	}
	return field.value.Value, nil
}

// decodeList takes a list of texts, or one text.
func decodeList(field entry) (texts []string, err error) {
	for _, item := range field.value.list() {
		text, err := decodeText(entry{field.key, item}, true)
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, nil
}

func needsValue(field entry) error { return field.value.errorf("%s needs a value", field.key.Value) }

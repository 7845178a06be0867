package metadata

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/slice"
)

// Options say how to read a mapping. The zero value is ready to use.
type Options struct {
	Registry *formatter.Registry // the steps that formats may use; nil means the built-in ones
	Params   map[string]string   // the value of each ${NAME}
}

// Parse reads and validates one mapping: YAML in UTF-8 or, after a byte order
// mark, UTF-16. The file name only serves messages. Any error is an [*Error].
func Parse(file string, source []byte, options Options) (_ *Mapping, err error) {
	defer func() {
		if located, ok := errors.AsType[*Error](err); ok {
			located.File = file
		}
	}()
	text, err := Text(source)
	if err != nil {
		return nil, err
	}
	filled, top, err := fillParams(text, options.Params)
	if err != nil {
		return nil, err
	}
	if options.Registry == nil {
		options.Registry = formatter.NewRegistry()
	}
	m, err := build(text, top, options.Registry)
	if err != nil {
		return nil, err
	}
	m.File, m.Source, m.canonical = file, filled, sync.OnceValue(m.writeCanonical)
	return m, nil
}

// Load reads the mappings in the [Files] of paths, and checks them with [CheckSet].
func Load(paths []string, options Options) (mappings []*Mapping, _ error) {
	files, err := Files(paths)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			return nil, fmt.Errorf("read mapping: %w", err)
		}
		m, err := Parse(file, source, options)
		if err != nil {
			return nil, err
		}
		mappings = append(mappings, m)
	}
	return mappings, CheckSet(mappings)
}

// IsFileName reports whether [Load] takes a file of this name from a folder.
func IsFileName(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return (extension == ".yaml" || extension == ".yml") && !strings.HasPrefix(name, ".")
}

// Files returns the files that paths name, each once. A folder stands for
// the .yaml and .yml files directly in it, in name order, except hidden ones.
// One without any is an error, which comes with the files of the other paths.
func Files(paths []string) (files []string, err error) {
	for _, path := range paths {
		found := []string{filepath.Clean(path)} // if it is no folder that can be read, reading it says why
		if entries, err := os.ReadDir(path); err == nil {
			entries = slice.Filter(entries, func(e os.DirEntry) bool { return IsFileName(e.Name()) && !e.IsDir() })
			found = slice.Map(entries, func(e os.DirEntry) string { return filepath.Join(path, e.Name()) })
		}
		if len(found) == 0 {
			err = errors.Join(err, &Error{File: path, Message: "no .yaml or .yml file in this folder; idocdb infer writes mappings from samples"})
		}
		files = append(files, slice.Filter(found, func(file string) bool { return !slices.Contains(files, file) })...)
	}
	return files, err
}

// A decoder checks keys and the shape of their values; a builder checks their meaning.
type decoder struct{ mistakes }

func decodeSpec(top node) (*Spec, error) {
	if !top.isMap() {
		return nil, top.errorf("expected keys such as name: and elements:")
	}
	d, s := &decoder{}, &Spec{}
	d.keys(top, topKeys, reflect.ValueOf(s).Elem())
	s.Root.readGuess()
	return s, d.err
}

func (d *decoder) element(from entry) *ElementSpec {
	e := &ElementSpec{Name: from.key.Value}
	defer e.readGuess()
	defer e.completeQualifier(from)
	if from.value.isText() && !from.value.isEmpty() {
		e.Format = d.text(from, false)
		return e
	}
	if !from.value.isMap() || len(from.value.Content) == 0 {
		d.fail(from.value, "%s needs a format, such as text; for an element with no content, write {elements: {}}", e.Name)
	}
	d.keys(from.value, elementKeys, reflect.ValueOf(e).Elem())
	if !from.value.has(elementsKey) && !e.hasColumn() && !e.Fixed.Valid {
		e.Format = defaultFormat
	}
	return e
}

func (d *decoder) keys(n node, keys []key, into reflect.Value) {
	for _, field := range n.entries() {
		k := slice.Find(keys, func(k key) bool { return k.name == field.key.Value })
		if k.name == "" {
			d.unknownKey(n, field, keys)
		} else if k.others == nil {
			d.value(k, field, into.FieldByIndex(k.field))
		} else if all := d.list(field); len(all) == 0 || slices.Contains(all, "") {
			d.needsValue(field)
		} else {
			into.FieldByIndex(k.field).SetString(all[0])
			into.FieldByIndex(k.others).Set(reflect.ValueOf(append([]string(nil), all[1:]...)))
		}
	}
}

func (d *decoder) unknownKey(in node, field entry, keys []key) {
	known := slice.Map(keys, func(k key) string { return k.name })
	slices.Sort(known)
	advice := "the keys here are " + strings.Join(known, ", ")
	if slices.Contains(known, elementsKey) {
		advice = "child elements go under elements:, and " + advice
	}
	advice = didYouMean(phrase.Nearest(field.key.Value, known), advice)
	if in.isFlow() && field.value.isEmpty() {
		advice = "inside { }, put a format that has a comma in single quotes"
	}
	d.fail(field.key, "unknown key %q; %s", field.key.Value, advice)
}

// value stores one in a field of any type that a Spec uses.
func (d *decoder) value(k key, field entry, into reflect.Value) {
	name, text := field.key.Value, field.value.Value
	switch value := into.Addr().Interface().(type) {
	case *string:
		if len(k.oneOf) > 0 && !slices.Contains(k.oneOf, text) {
			d.fail(field.value, "%s must be %s", name, strings.Join(k.oneOf, " or "))
		}
		*value = d.text(field, k.is("empty"))
	case *formatter.Value:
		*value = formatter.Of(d.text(field, true))
	case *bool:
		if *value = strings.EqualFold(text, "true"); !*value && !strings.EqualFold(text, "false") {
			d.fail(field.value, "%s must be true or false", name)
		}
	case *int:
		var err error
		if text == notFlat {
			*value = NotFlat
		} else if *value, err = strconv.Atoi(text); err != nil || *value < 1 || *value > maxWidth {
			d.fail(field.value, "%s must be a number from 1 to %d, or none", name, maxWidth)
		}
	case *[]string:
		if *value = d.list(field); *value == nil && k.is("empty") {
			*value = []string{}
		}
	default:
		d.entries(k, field, into)
	}
}

// entries stores a map in a struct, a Go map, or a list of what has a name.
func (d *decoder) entries(k key, field entry, into reflect.Value) {
	if !field.value.isMap() {
		d.fail(field.value, "%s takes indented lines of NAME: value, or {} for none", field.key.Value)
	}
	if into.Kind() == reflect.Struct {
		d.keys(field.value, keysOf(into.Type()), into)
		return
	}
	for _, inner := range field.value.entries() {
		switch list := into.Addr().Interface().(type) {
		case *[]*ElementSpec:
			*list = append(*list, d.element(inner))
		case *[]DeriveSpec:
			*list = append(*list, DeriveSpec{inner.key.Value, d.list(inner)})
		default:
			if into.IsNil() {
				into.Set(reflect.MakeMap(into.Type()))
			}
			value := reflect.New(into.Type().Elem()).Elem()
			d.value(k, inner, value)
			into.SetMapIndex(reflect.ValueOf(inner.key.Value), value)
		}
	}
}

// text usually refuses empty text, which a Spec could not tell from a missing key.
func (d *decoder) text(field entry, mayBeEmpty bool) string {
	switch value := field.value; {
	case !value.isText():
		d.fail(value, "%s takes text; put text that starts with [ or {, or holds a colon, in single quotes", field.key.Value)
	case value.isEmpty() || value.Value == "" && !mayBeEmpty:
		d.needsValue(field)
	}
	return field.value.Value
}

// list takes a list of texts, or one text.
func (d *decoder) list(field entry) (texts []string) {
	for _, item := range field.value.list() {
		texts = append(texts, d.text(entry{field.key, item}, true))
	}
	return texts
}

func (d *decoder) needsValue(field entry) { d.fail(field.value, "%s needs a value", field.key.Value) }

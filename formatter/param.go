package formatter

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/idocdb/internal/slice"
)

// maxWidth bounds every argument that pads, so that a short format cannot ask for a huge text.
const maxWidth = 10_000

// A Param is a parameter of a [Step]: an [IntParam] or a [StringParam].
type Param interface{ describe() param }

// param is a parameter of any kind.
type param struct {
	name     string
	need     Need
	fallback string // in canonical form
	// canonical returns the one way to write a value. Its error says why the value does not fit, in words that follow the name.
	canonical func(value string) (string, error)
	// isList makes it take all the positional arguments of its step: one or more strings. Any other argument must be named.
	isList bool
}

func (p param) describe() param { return p }

func listOf(example string) param {
	return param{name: example + ", …", need: Required, canonical: StringParam{}.canonical, isList: true}
}

// Need says what it means to leave an argument out.
type Need int

// The meanings of a missing argument.
const (
	Defaulted Need = iota // the parameter's Default is used
	Required              // it is an error
	Optional              // it stays unset, which [Args.Has] reports
)

// An IntParam takes a whole number.
type IntParam struct {
	Name    string
	Need    Need
	Default int
	// Min and Max are inclusive. If both are zero, any number fits.
	Min, Max int
}

func (p IntParam) describe() param {
	return param{name: p.Name, need: p.Need, fallback: strconv.Itoa(p.Default), canonical: p.canonical}
}

func (p IntParam) canonical(value string) (string, error) {
	number, err := strconv.ParseInt(value, 10, 32)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return "", errors.New("is too large")
	case err != nil:
		return "", errors.New("must be a whole number, without quotes")
	case (p.Min != 0 || p.Max != 0) && (int(number) < p.Min || int(number) > p.Max):
		return "", fmt.Errorf("must be from %d to %d", p.Min, p.Max)
	}
	return strconv.Itoa(int(number)), nil
}

// A StringParam takes a quoted string, which is always UTF-8 without NUL.
type StringParam struct {
	Name    string
	Need    Need
	Default string
	// OneOf, unless it is empty, lists the strings that fit.
	OneOf []string
}

func (p StringParam) describe() param {
	return param{name: p.Name, need: p.Need, fallback: strconv.Quote(p.Default), canonical: p.canonical}
}

func (p StringParam) canonical(value string) (string, error) {
	text, err := strconv.Unquote(value)
	switch {
	case err != nil:
		return "", fmt.Errorf("must be a string: write %q", value)
	case !storable(text):
		return "", errors.New("must be UTF-8 without NUL")
	case len(p.OneOf) > 0 && !slices.Contains(p.OneOf, text):
		return "", errors.New("must be " + strings.Join(slice.Map(p.OneOf, strconv.Quote), " or "))
	}
	return strconv.Quote(text), nil
}

// storable reports whether PostgreSQL accepts s as text.
func storable(s string) bool {
	return strings.IndexByte(s, 0) < 0 && utf8.ValidString(s)
}

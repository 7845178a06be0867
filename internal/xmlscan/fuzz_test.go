package xmlscan

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzScanner checks that all ways of scanning agree, and that encoding/xml
// reads the same names and values from whatever they accept.
func FuzzScanner(f *testing.F) {
	for _, input := range wellFormed {
		f.Add(input)
	}
	for _, tc := range illFormed {
		f.Add(tc.input)
	}
	f.Fuzz(checkInput)
}

// TestNearlyWellFormed tries each input cut short, and damaged, at every byte.
func TestNearlyWellFormed(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("-short: it damages each input at each byte")
	}
	for _, input := range wellFormed {
		for i := range len(input) {
			checkInput(t, input[:i])
			for _, damage := range []string{"", "<", ">", "/", `"`, "&", " ", "\xc3"} {
				checkInput(t, input[:i]+damage+input[i+1:])
			}
		}
	}
}

func checkInput(t *testing.T, input string) {
	t.Helper()
	if len(Unescape(input)) > len(input) || len(UnescapeAttribute(input)) > len(input) {
		t.Fatalf("unescaping made %q longer", input)
	}
	all, err := scanAllWays(t, input)
	if err != nil {
		return
	}
	want, err := standardEvents(input, all)
	if err != nil && !isStandardLimitation(err, all) {
		t.Fatalf("accepted %q, but encoding/xml says: %v", input, err)
	}
	if got := events(all); err == nil && !slices.Equal(got, want) {
		t.Fatalf("%q:\ngot  %q\nwant %q", input, got, want)
	}
}

// isStandardLimitation recognises well-formed input that encoding/xml refuses.
func isStandardLimitation(err error, all []Token) bool {
	// It reads only version 1.0, though XML 1.0 says to read any 1.x as that.
	if strings.Contains(err.Error(), "unsupported version") {
		return true
	}
	if strings.Contains(err.Error(), "illegal character code") {
		return slices.ContainsFunc(all, func(t Token) bool { return HasControl(t.Raw) })
	}
	// It knows only the fourth edition's letters.
	if _, name, ok := strings.Cut(err.Error(), "invalid XML name: "); ok {
		return utf8.RuneCountInString(name) < len(name)
	}
	// It allows a name one colon, which is a rule of namespaces.
	return slices.ContainsFunc(all, func(t Token) bool {
		return strings.Count(t.Name, ":") > 1 ||
			slices.ContainsFunc(t.Attributes, func(a Attribute) bool { return strings.Count(a.Name, ":") > 1 })
	})
}

// withSpaces hides that encoding/xml does not normalise attribute values.
func withSpaces(value string) string {
	return strings.NewReplacer("\t", " ", "\n", " ", "\r", " ").Replace(value)
}

func events(all []Token) []string {
	name := func(raw string) xml.Name {
		prefix, local := SplitName(raw)
		return xml.Name{Space: prefix, Local: local}
	}
	var list []string
	for _, t := range all {
		switch t.Kind {
		case Start:
			list = append(list, fmt.Sprint("start ", name(t.Name)))
			for _, a := range t.Attributes {
				list = append(list, fmt.Sprint(name(a.Name), withSpaces(UnescapeAttribute(a.Value))))
			}
		case End:
			list = append(list, fmt.Sprint("end ", name(t.Name)))
		case Text, Markup:
			if t.Kind == Text || strings.HasPrefix(t.Raw, "<![CDATA[") {
				list = append(list, "text "+Unescape(t.Raw))
			}
		}
	}
	return list
}

func standardEvents(input string, all []Token) ([]string, error) {
	// encoding/xml loses its way at quotes in a DOCTYPE's instructions.
	if i := slices.IndexFunc(all, func(t Token) bool { return strings.HasPrefix(t.Raw, "<!DOCTYPE") && strings.Contains(t.Raw, "<?") }); i >= 0 {
		input = input[:all[i].Offset] + "<!DOCTYPE a>" + input[all[i+1].Offset:]
	}
	decoder := xml.NewDecoder(strings.NewReader(input))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	var list []string
	for {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return list, nil
		}
		if err != nil {
			return nil, err
		}
		switch t := token.(type) {
		case xml.StartElement:
			list = append(list, fmt.Sprint("start ", t.Name))
			for _, a := range t.Attr {
				list = append(list, fmt.Sprint(a.Name, withSpaces(a.Value)))
			}
		case xml.EndElement:
			list = append(list, fmt.Sprint("end ", t.Name))
		case xml.CharData:
			list = append(list, "text "+string(t))
		}
	}
}

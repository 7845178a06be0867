package definition_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/idocdb/record"
)

func TestImportsAreFoundOnlyAmongLocalFiles(t *testing.T) {
	t.Parallel()
	types := strings.Replace(schemaOf(complexType("A", sequence(field("X", 3)))), ">", ` targetNamespace="urn:a">`, 1)
	const found, missing = "T(E1A(X/3))", "cannot be read: nothing is downloaded"
	for name, c := range map[string]struct {
		location, storedAs string
		isGiven, isUpload  bool
		want               string
	}{
		"a relative path":            {location: "../common/a%20b.xsd", storedAs: "common/a b.xsd", want: found},
		"a path of Windows":          {location: `..\common\a.xsd`, storedAs: "common/a.xsd", want: found},
		"a URL with a local copy":    {location: "https://schemas.invalid/2001/a.xsd", storedAs: "main/a.xsd", want: found},
		"a URL without one":          {location: "https://schemas.invalid/2001/a.xsd", storedAs: "main/other.xsd", want: missing},
		"an input of that namespace": {location: "https://schemas.invalid/2001/a.xsd", storedAs: "other.xsd", isGiven: true, want: found},
		"no location":                {storedAs: "other.xsd", isGiven: true, want: found},
		"an upload":                  {location: "a.xsd", storedAs: "main/a.xsd", isUpload: true, want: missing},
	} {
		folder := t.TempDir()
		stored := filepath.Join(folder, c.storedAs)
		if err := os.MkdirAll(filepath.Dir(stored), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(stored, []byte(types), 0o644); err != nil {
			t.Fatal(err)
		}
		texts := map[string]string{filepath.Join(folder, "main", "t.xsd"): wsdlOf(
			schemaOf(`<x:import namespace="urn:a" schemaLocation="`+c.location+`"/>`, packet("T", typed("E1A", "a:A"))))}
		if c.isGiven {
			texts[stored] = types
		}
		var inputs []record.Input
		for name, text := range texts {
			inputs = append(inputs, record.Input{Name: name, Body: strings.NewReader(text), Size: int64(len(text)), IsFile: !c.isUpload})
		}
		if got := outline(readAll(t, inputs...)); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestASchemaMayDeclareEntities(t *testing.T) {
	t.Parallel()
	for value, want := range map[string]string{"urn:a": "urn:a", strings.Repeat("a", 1<<20): "not well-formed"} {
		text := `<!DOCTYPE schema [<!ENTITY ns '` + value + `'>]><schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="&ns;">` +
			`<element name="R"/><annotation>` + strings.Repeat("&ns;", 100) + `</annotation></schema>`
		result := read(t, "r.xsd", text)
		var got strings.Builder
		got.WriteString(outline(result))
		for _, schema := range result.Schemas {
			got.WriteString(schema.Globals()[0].Name.Space)
		}
		if !strings.Contains(got.String(), want) {
			t.Errorf("got %.100s, want %s", got.String(), want)
		}
	}
}

package metadata

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestSchemaHasTheParsersKeys compares with the list that the parser gives for an unknown key.
func TestSchemaHasTheParsersKeys(t *testing.T) {
	t.Parallel()
	type object struct{ Properties map[string]json.RawMessage }
	var schema struct {
		object
		Definitions map[string]object
	}
	if err := json.Unmarshal([]byte(JSONSchema), &schema); err != nil {
		t.Fatal(err)
	}
	for source, described := range map[string]object{
		"zzzzzzzzzzzz: 1\n":                      schema.object,
		"elements:\n  A:\n    zzzzzzzzzzzz: 1\n": schema.Definitions["element"],
	} {
		_, err := Parse("m.yaml", []byte(source), Options{})
		if want := strings.Join(slices.Sorted(maps.Keys(described.Properties)), ", "); err == nil || !strings.HasSuffix(err.Error(), " "+want) {
			t.Errorf("the schema has %s; the parser says %v", want, err)
		}
	}
	for _, reference := range regexp.MustCompile(`#/definitions/(\w+)`).FindAllStringSubmatch(JSONSchema, -1) {
		if _, ok := schema.Definitions[reference[1]]; !ok {
			t.Errorf("%s is not defined", reference[0])
		}
	}
}

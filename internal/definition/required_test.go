package definition_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/idocdb/internal/definition"
	"example.com/idocdb/record"
)

func requiredIn(s *definition.Part) (names []string) {
	for _, child := range s.Parts {
		if child.Presence == definition.Required {
			names = append(names, child.Name)
		}
		names = append(names, requiredIn(child)...)
	}
	return names
}

func TestWhatIsRequired(t *testing.T) {
	t.Parallel()
	optional := func(particle string) string { return strings.Replace(particle, ">", ` minOccurs="0">`, 1) }
	mandatory := func(name string) string { return segment("E2"+name, "E1"+name+";STATUS MANDATORY", "NAME X;LENGTH 1") }
	schema := func(segments ...string) string { return schemaOf(packet("T", segments...)) }
	a := element("E1A", field("X", 1))
	for name, c := range map[string]struct {
		definitions []string
		want        string
	}{
		"a schema":             {[]string{schema(element("E1A", field("X", 1), optional(field("Y", 1))), optional(element("E1B", field("Z", 1))))}, "E1A X Z"},
		"the control record":   {[]string{schema(element("EDI_DC40", optional(field("MANDT", 3)), field("RCVPRN", 10)))}, "RCVPRN"},
		"an optional sequence": {[]string{schema(optional(sequence(sequence(a))))}, "X"},
		"an export":            {[]string{exportOf("T", mandatory("A"), segment("E2B", "E1B;STATUS OPTIONAL;LOOPMIN 1", "NAME X;LENGTH 1"))}, "E1A"},
		"an optional group":    {[]string{exportOf("T", group(mandatory("A"), mandatory("B")))}, "E1B"},
		"an extension":         {[]string{schema(a), schema(element("E1A", field("X", 1), field("Y", 1), element("Z1A", field("Z", 1))))}, "E1A X Z"},
		"a disagreement":       {[]string{schema(a), schema(optional(element("E1A", optional(field("X", 1)))))}, ""},
		"both kinds":           {[]string{exportOf("T", mandatory("A")), schema(a)}, "E1A X"},
	} {
		var inputs []record.Input
		for i, text := range c.definitions {
			inputs = append(inputs, inputOf(fmt.Sprint(i), text))
		}
		if got := strings.Join(requiredIn(readAll(t, inputs...).IDocs["T"].Root), " "); got != strings.TrimSpace("EDI_DC40 "+c.want) {
			t.Errorf("%s: got %s, want EDI_DC40 %s", name, got, c.want)
		}
	}
}

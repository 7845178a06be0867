package idoc_test

import (
	"slices"
	"testing"

	"example.com/idocdb/internal/idoc"
)

func TestControlFieldsFillTheRecord(t *testing.T) {
	t.Parallel()
	length := 0
	for _, field := range idoc.ControlFields() {
		length += field.Width
	}
	if length != idoc.ControlLength {
		t.Errorf("the widths add up to %d, want %d", length, idoc.ControlLength)
	}
}

func TestFullNumber(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"4711": "0000000000004711", "04711": "0000000000004711", "0000000000004711": "0000000000004711", "": "", "A1": "A1",
	} {
		if got := idoc.FullNumber(text); got != want {
			t.Errorf("FullNumber(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestEscapedXMLName(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{"E1EDK01": "E1EDK01", "/POSDW/E1X": "_-POSDW_-E1X", "1A-B": "_--31A_--2DB"} {
		if got := idoc.EscapedXMLName(name); got != want {
			t.Errorf("EscapedXMLName(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestFlatNames(t *testing.T) {
	t.Parallel()
	for name, want := range map[string][]string{
		"E1EDK01": {"E1EDK01", "E2EDK01"}, "_-POSDW_-E1X": {"/POSDW/E1X", "/POSDW/E2X"}, "ZHEAD": {"ZHEAD"},
	} {
		if got := idoc.FlatNames(name); !slices.Equal(got, want) {
			t.Errorf("FlatNames(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestCutVersion(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{"E2EDK01005": "E2EDK01", "E2EDK01": "E2EDK01", "005": "005"} {
		if got, found := idoc.CutVersion(name); got != want || found != (want != name) {
			t.Errorf("CutVersion(%q) = %q, %t, want %q", name, got, found, want)
		}
	}
}

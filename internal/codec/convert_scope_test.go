package codec_test

import (
	"testing"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/metadata"
)

func TestANewFlatFieldConcernsEveryDocumentOnlyIfItShiftsOthers(t *testing.T) {
	withFields := func(fields string) *metadata.Mapping {
		const start = "name: m\nidoc: X\nelements:\n  EDI_DC40: {elements: {DOCNUM: text}}\n  E1X:\n    elements: "
		m, err := metadata.Parse("", []byte(start+fields), metadata.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	before := withFields("{A: {width: 2}}")
	for fields, want := range map[string]codec.Scope{
		"{B: {width: 2}, A: {width: 2}}":    codec.EveryDocument,
		"{A: {width: 2}, B: {width: 2}}":    codec.WithResidue,
		"{B: {width: none}, A: {width: 2}}": codec.WithResidue,
	} {
		if got := codec.NewConverter(metadata.Compare(before, withFields(fields)), false).Scope(); got != want {
			t.Errorf("%s: got the scope %d, want %d", fields, got, want)
		}
	}
}

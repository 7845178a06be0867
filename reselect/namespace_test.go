package reselect_test

import (
	"testing"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/reselect"
)

func TestAFindingNamesTheFieldInTheRightNamespace(t *testing.T) {
	t.Parallel()
	const source = `{name: sample, document: //s, namespaces: {a: "urn:a"}, elements: {"a:id": {column: a_id, format: integer}, id: integer}}`
	run := newRunnerFor(t, source)
	for message, want := range map[string]string{
		`<s xmlns:a="urn:a"><a:id>1</a:id><id>02</id></s>`:               "id",
		`<s xmlns="urn:s" xmlns:a="urn:a"><a:id>1</a:id><id>02</id></s>`: "id",
		`<all xmlns:b="urn:a"><s><b:id>01</b:id><id>2</id></s></all>`:    "a:id",
	} {
		report := run(t, message, reselect.Options{})
		if len(report.Findings) != 1 || report.Findings[0].Path != want {
			t.Errorf("%s gives %+v, want one finding at %s", message, report.Findings, want)
		}
	}
}

func TestAForeignNameIsNamedAsSuch(t *testing.T) {
	t.Parallel()
	run := newRunnerFor(t, `{name: sample, document: //s, namespace_aware: true, elements: {id: text}}`)
	for message, want := range map[string]string{
		`<s xmlns:x="urn:x"><x:id>1</x:id></s>`:           "x:id",
		`<s xmlns:x="urn:x"><x:id>1</x:id><id>1</id></s>`: "x:id",
		`<s><id xmlns="urn:x">1</id><id>2</id></s>`:       "{urn:x}id",
	} {
		if all := run(t, message, reselect.Options{}).Findings; len(all) != 1 || all[0].Path != want || all[0].Kind != finding.Unmapped {
			t.Errorf("%s gives %+v, want %s unmapped", message, all, want)
		}
	}
}

func TestTheDeclarationForATypeIsMarkup(t *testing.T) {
	t.Parallel()
	run := newRunnerFor(t, `{name: s, document: /s, namespaces: {i: "`+xmlscan.XSINamespace+`"}, elements: {v: {elements: {"@i:type": text}}}}`)
	if report := run(t, `<s xmlns:i="`+xmlscan.XSINamespace+`"><v xmlns:t="urn:t" i:type="t:Car"/></s>`, reselect.Options{}); report.Equivalent != 1 {
		t.Errorf("got %+v", report)
	}
}

package tune_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func documentWith(field, texts string) string {
	return "<d>" + rows("row", field, strings.Split(texts, "|")) + "</d>"
}

func TestValuesChooseTheTypeInAnyLanguage(t *testing.T) {
	t.Parallel()
	const byName = "its name says"
	for _, c := range []struct{ field, texts, want, whyText string }{
		{"PrezzoTotale", "10.50|1|7.25", "decimal", ""},
		{"Betrag", "10,50|7,25|3", `decimal(point=",")`, ""},
		{"Positionen", "1,2|3,4", "text", ""},
		{"CAP", "00100|20121", "text", ""},
		{"Konto", "0010|10.50", "text", "a leading zero"},
		{"versao", "4.00", "text", byName},
		{"verProc", "1.40", "text", byName},
		{"MANUFACTURER_AID", "10.50", "text", byName},
		{"CodiceArticolo", "10.50", "text", byName},
		{"Artikelnummer", "10.50", "text", byName},
		{"VersionDate", "2026-01-31", `date("iso")`, ""},
		{"Voce", "1.1|1.10|2", "text", "it has labels such as 1.1 and 1.10"},
		{"Prezzo", "1.1|1.10|2.05", "decimal", ""},
		{"vDesc", "1.40|0.00", "decimal(scale=2)", ""},
		{"Description", "1.40", "text", byName},
		{"Value", "2.50", "decimal(scale=2)", ""},
		{"Value", "2026-01-31", `date("iso") keep`, ""},
		{"Importo", "1.50|n/a|n/a|N/A", `decimal(scale=2) or null("n/a")`, ""},
		{"Importo", "1.50|2.50|gratis", `decimal(scale=2) or null("gratis")`, ""},
		{"Importo", "1.50|alto|basso", "text", ""},
		{"Importo", "n/a", "text", ""},
		{"Importo", "1.50|12 EUR", "decimal(scale=2)", ""},
		{"Peso", "1.50|2.50|3.50|4.50|12 kg", "decimal(scale=2)", ""},
		{"Peso", "1.50|2.50|3.50|12 kg", "text", "no certain reading"},
		{"totalAmountSold", "8000", `decimal(zeros="reject")`, ""},
		{"totalAmountSold", "8000|n/a", `decimal(zeros="reject") or null("n/a")`, ""},
		{"totalAmountSold", "7|8|9|10|11|007", "text", "may be a code"},
		{"tipo_bien", "1|20", "text", ""},
		{"Cuenta1", "11.2|11.3|11.4|11.5|11.1.1", "text", "labels such as"},
		{"TaxCategory", "1|20", "text", ""},
		{"TotalNo", "1|20", "text", ""},
		{"PriceValidUntil", "20260131", "text", "may be a date"},
		{"P_15", "8000|950", `decimal(zeros="reject")`, ""},
		{"P_15", "8000|9500", "text", "one length"},
		{"P_15", "1|2|3|4|5|60|12a", "text", "may be a code"},
		{"Due", "01/02/2026|01/03/2026", "text", "the day or the month"},
		{"Due", "15/03/26", "text", "which number is the year"},
		{"Scadenza", "2026-01-31|2026-02-28|2026-02-30|2026-03-31|2026-04-30", `date("iso") keep`, ""},
		{"LineNumber", "1|2|3|4|5A", "text", ""},
	} {
		inference := infer(t, documentWith(c.field, c.texts))
		got, why := formatOf(inference.Mappings[0].Find("row/"+c.field)), fmt.Sprint(inference.Untyped)
		if got != c.want || !strings.Contains(why, c.whyText) || c.whyText == "" && why != "[]" {
			t.Errorf("%s of %q is %s, because %s; want %s, because %q", c.field, c.texts, got, why, c.want, c.whyText)
		}
	}
}

func TestOddValuesCostOnlyAnIdentifierItsType(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ field, format, texts, want string }{
		{"Total", "decimal", "1.5|2|3|n/a", `decimal or null("n/a")`},
		{"Total", "decimal", "1.5|2|3|12 EUR", "decimal"},
		{"Size", "decimal", "1.5|2|3|12 cm", "text"},
		{"Total", "integer", "1|2|3|4|5.5", "decimal"},
		{"Total", "integer", "1|2|3|4|n/a", `integer or null("n/a")`},
		{"Due", "date", "20260101|20260102|20260103|20260104|ASAP", "date keep"},
		{"Due", "date", "2026-01-01|2026-01-02|2026-01-03|2026-01-04|ASAP", `date("iso") keep`},
		{"Pos", "ITEM_NO", "000010|000020|000030|000040|10A", "text"},
		{"OrderNumber", "decimal", "1|2|3|4|5A", "text"},
	} {
		m := parseMapping(t, fmt.Sprintf(mappingTop+"elements: {row: {table: line, elements: {OTHER: text, %s: %s}}}", c.field, c.format))
		if got := formatOf(tuneOnce(t, m, documentWith(c.field, c.texts)).Mappings[0].Result.Find("row/" + c.field)); got != c.want {
			t.Errorf("%s as %s with %q becomes %s, want %s", c.field, c.format, c.texts, got, c.want)
		}
	}
}

func TestAStrayNamespaceTakesNoName(t *testing.T) {
	t.Parallel()
	const common = `<Document xmlns="urn:std:stmt.1"/>`
	var got []string
	for _, m := range infer(t, `<Document/>`, `<Document xmlns="urn:sdt:stmt.1"/>`, common, common, `<Document xmlns="urn:std:pay.1"/>`).Mappings {
		got = append(got, m.Name+" "+m.Namespace)
	}
	if want := []string{"document ", "pay_1 urn:std:pay.1", "stmt_1 urn:std:stmt.1", "stmt_1_2 urn:sdt:stmt.1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTuningAddsQualifierValuesToAView(t *testing.T) {
	t.Parallel()
	m := parseMapping(t, mappingTop+"elements: {row: {table: party, qualifier: Role, values: [WE], elements: {OTHER: text, Role: text}}}")
	var got []string
	for _, column := range tuneOnce(t, m, documentWith("Role", "WE|AG|not a word")).Mappings[0].Result.Tables[1].View.Columns {
		got = append(got, column.Name)
	}
	if want := []string{"we_other", "ag_other"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNumbersAreNoMarkup(t *testing.T) {
	t.Parallel()
	mixed := schemaOf(sequence(`<x:element name="A"><x:complexType mixed="true">`+sequence(declared("N*", "decimal"))+`</x:complexType></x:element>`), "")
	for _, inputs := range [][]string{
		{"<d><A>TODO<N>3</N><P>1.50</P></A></d>"}, {"<d><A>12.50<N>EUR</N></A></d>"}, {"<d><A><N>3.10</N><N>1.50</N></A></d>", mixed},
	} {
		if m := onlyMapping(t, inferAsIs(t, inputs...)); m.Find("A").Mixed || m.Find("A/N") == nil {
			t.Errorf("%s gives\n%s", inputs[0], m.Source)
		}
	}
}

func TestWhatIsAGuess(t *testing.T) {
	t.Parallel()
	var many []string
	for i := range 21 {
		many = append(many, fmt.Sprintf("%d.5", i))
	}
	for _, c := range []struct {
		name, field string
		texts       []string
		want        bool
	}{
		{"twenty values", "Foo", many[:20], true},
		{"more than twenty", "Foo", many, false},
		{"one value, however often it came", "Foo", slices.Repeat(many[:1], 30), true},
		{"a name that says identifier", "Id", many[:1], false},
		{"only empty", "Foo", []string{""}, true},
		{"whole numbers that may be codes", "Foo", []string{"12", "71"}, true},
		{"a date whose order is open", "Foo", []string{"01/02/2026"}, true},
		{"any other text is final", "Foo", []string{"DHL"}, false},
	} {
		m := infer(t, documentWith(c.field, strings.Join(c.texts, "|"))).Mappings[0]
		if got := m.Find("row/" + c.field).Column.IsGuess; got != c.want {
			t.Errorf("%s: IsGuess is %t", c.name, got)
		}
	}
}

func TestSamplesAloneMakeNothingRequired(t *testing.T) {
	t.Parallel()
	for _, sample := range []string{documentWith("A", "a|b"), idoc("<E1A><X>x</X></E1A>")} {
		if source := infer(t, sample, sample).Mappings[0].Source; strings.Contains(source, "required") {
			t.Errorf("got\n%s", source)
		}
	}
}

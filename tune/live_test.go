package tune_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/idocdb/metadata"
)

func masterData(idocType, segments string) string {
	return fmt.Sprintf("<%s><IDOC><EDI_DC40></EDI_DC40>%s</IDOC></%[1]s>", idocType, segments)
}

// currentOf describes the order, and the identity of each table that has a view.
func currentOf(m *metadata.Mapping) string {
	text := strings.ReplaceAll(fmt.Sprint(m.Spec().Current), "EDI_DC40/", "")
	for _, t := range m.Tables {
		if t.HasIdentity() {
			text += fmt.Sprint(" ", t.Name, m.Spec().Find(t.Element.Path).Identity) //nolint:modernize // there are few
		} else if t.Current != nil {
			text += " " + t.Name
		}
	}
	return text
}

func searchedIn(m *metadata.Mapping) string {
	var paths []string
	for _, e := range m.Searched {
		paths = append(paths, e.Path)
	}
	return strings.Join(paths, " ")
}

func TestMasterDataGetsIdentities(t *testing.T) {
	t.Parallel()
	const (
		material = "<E1MARAM><MATNR>A</MATNR></E1MARAM>"
		byTime   = "{[CREDAT CRETIM SERIAL DOCNUM] MSGFN} document[EDI_DC40/SNDPRN] "
	)
	for name, c := range map[string]struct {
		samples []string
		want    string
	}{
		"a material":    {[]string{masterData("MATMAS05", material)}, byTime + "e1maram[code(MATNR or MATNR_LONG)]"},
		"a custom type": {[]string{masterData("ZMAT", material)}, byTime + "e1maram[code(MATNR or MATNR_LONG)]"},
		"a customer": {
			[]string{masterData("DEBMAS07", "<E1KNA1M><E1KNA11><A>1</A></E1KNA11><E1KNBKM><BANKS>DE</BANKS></E1KNBKM>"+
				"<Z1OWN><E1KNB1M><BUKRS>1</BUKRS></E1KNB1M></Z1OWN></E1KNA1M>")},
			byTime + "e1kna1m[code(KUNNR)] e1kna11[] e1knbkm z1own e1knb1m",
		},
		"a vendor": {
			[]string{masterData("CREMAS05", "<E1LFA1M><LIFNR>1</LIFNR><E1LFM1M><LIFNR>1</LIFNR><E1WYT3M><PARVW>LF</PARVW></E1WYT3M></E1LFM1M></E1LFA1M>")},
			byTime + "e1lfa1m[code(LIFNR)] e1lfm1m[EKORG] e1wyt3m[LTSNR WERKS PARVW PARZA]",
		},
		"a key that repeats": {[]string{masterData("MATMAS05", "<E1MARAM><MATNR>A</MATNR><MATNR>B</MATNR></E1MARAM>")}, "{[] }"},
		"an order":           {[]string{masterData("ORDERS05", "<E1EDK01><BELNR>1</BELNR></E1EDK01>")}, "{[] }"},
	} {
		if got := currentOf(infer(t, c.samples...).Mappings[0]); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestNewSegmentsGetIdentitiesAndSearch(t *testing.T) {
	t.Parallel()
	tuned := func(first, later string) *metadata.Mapping {
		tuning := tuneWith(t, evolving, infer(t, first).Mappings, later)
		return tuning.Mappings[0].Result
	}
	m := tuned(masterData("MATMAS05", "<E1MARAM><MATNR>A</MATNR></E1MARAM>"),
		masterData("MATMAS05", "<E1MARAM><MATNR>A</MATNR><E1MARCM><WERKS>1</WERKS><E1MARDM><LGORT>1</LGORT></E1MARDM></E1MARCM></E1MARAM>"))
	if got := currentOf(m); !strings.HasSuffix(got, "e1marcm[WERKS] e1mardm[LGORT]") || m.Tables[3].Function == nil {
		t.Errorf("got %s", got)
	}
	m = tuned(masterData("ZORDER", ""), masterData("ZORDER", "<E1EDK02><QUALF>001</QUALF><BELNR>1</BELNR></E1EDK02>"))
	if got := searchedIn(m); got != "EDI_DC40/DOCNUM E1EDK02/BELNR" {
		t.Errorf("got %s", got)
	}
}

func TestNewTablesLeaveRoomForTheirViews(t *testing.T) {
	t.Parallel()
	material := func(segment string) string {
		return masterData("MATMAS05", fmt.Sprintf(`<E1MARAM><MATNR>A</MATNR><%s SEGMENT="1"><A>1</A></%[1]s></E1MARAM>`, segment))
	}
	mappings := infer(t, material("Z1_CURRENT")).Mappings
	for _, segment := range []string{"Z1", strings.Repeat("Z", 60)} {
		tuning := tuneWith(t, evolving, mappings, material(segment))
		if tables := tuning.Mappings[0].Result.Tables; len(tables) != 4 {
			t.Errorf("%s: got %d tables", segment, len(tables))
		}
	}
}

func TestQuotedFieldsAreSearched(t *testing.T) {
	t.Parallel()
	var many strings.Builder
	for i := range 20 {
		fmt.Fprintf(&many, "<Part%d><OrderID>a</OrderID></Part%[1]d>", i)
	}
	for sample, want := range map[string]string{
		"<Invoice><ID>a</ID><CustomizationID>b</CustomizationID><OrderReference><ID>c</ID><IssueDate>2026-01-31</IssueDate></OrderReference>" +
			"<DespatchDocumentReference><ID>d</ID></DespatchDocumentReference><Party><ID>e</ID></Party>" +
			"<InvoiceLine><ID>1</ID><OrderLineReference><LineID>1</LineID></OrderLineReference></InvoiceLine></Invoice>": "ID OrderReference/ID DespatchDocumentReference/ID",
		`<cXML payloadID="a"><Request><OrderRequestHeader orderID="b" orderType="c"/></Request></cXML>`: "Request/OrderRequestHeader/@orderID",
		"<order><number>4711</number><total>1.50</total><note>a</note></order>":                         "number",
		"<Bestellung><Bestellnummer>a</Bestellnummer></Bestellung>":                                     "Bestellnummer",
	} {
		if got := searchedIn(infer(t, sample).Mappings[0]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := searchedIn(infer(t, "<A>"+many.String()+"<ID>a</ID></A>").Mappings[0]); len(strings.Fields(got)) != 12 || !strings.HasSuffix(got, " ID") {
		t.Errorf("got %s", got)
	}
}

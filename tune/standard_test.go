package tune_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/internal/standard"
	"example.com/idocdb/metadata"
	"example.com/idocdb/store"
	"example.com/idocdb/tune"
)

const ublPrefix, camtPrefix = "urn:oasis:names:specification:ubl:schema:xsd:", "urn:iso:std:iso:20022:tech:xsd:camt.053.001."

// ublInvoice has other prefixes than the standard's file.
func ublInvoice(date, total string) string {
	return fmt.Sprintf(`<Invoice xmlns="%[1]sInvoice-2" xmlns:cbc="%[1]sCommonAggregateComponents-2" xmlns:b="%[1]sCommonBasicComponents-2">`+
		`<b:ID>7</b:ID><b:IssueDate>%s</b:IssueDate><cbc:LegalMonetaryTotal><b:TaxExclusiveAmount>%s</b:TaxExclusiveAmount></cbc:LegalMonetaryTotal></Invoice>`,
		ublPrefix, date, total)
}

func statement(version, status, booked string) string {
	return fmt.Sprintf(`<Document xmlns="%s%s"><BkToCstmrStmt><Stmt><Ntry><Amt Ccy="EUR">5</Amt><CdtDbtInd>DBIT</CdtDbtInd>`+
		`<Sts>%s</Sts><BookgDt>%s</BookgDt></Ntry></Stmt></BkToCstmrStmt></Document>`, camtPrefix, version, status, booked)
}

func orderItem(idocType, fields string) string {
	return masterData(idocType, `<E1EDP01 SEGMENT="1">`+fields+"</E1EDP01>")
}

// rowsOf loads messages with a mapping, and runs a query.
func rowsOf(t *testing.T, m *metadata.Mapping, query string, messages ...string) string {
	t.Helper()
	url := pgtest.URL(t)
	s, err := store.Open(t.Context(), url, store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if err := s.Register(t.Context(), m); err != nil {
		t.Fatal(err)
	}
	if _, err := inbound.Ingest(t.Context(), s, inputsOf(messages...), inbound.Options{}); err != nil {
		t.Fatal(err)
	}
	return pgtest.Query(t, url, query)
}

// viewTypes lists the columns of the views by path.
func viewTypes(m *metadata.Mapping) (columns []string) {
	for _, view := range m.Views {
		for i := 0; view.Qualifier == nil && i < len(view.Columns); i++ {
			columns = append(columns, fmt.Sprint(view.Name, ".", view.Columns[i].Name, " ", view.Columns[i].Expression.Type))
		}
	}
	slices.Sort(columns)
	return columns
}

func tuneWith(t *testing.T, options tune.Options, mappings []*metadata.Mapping, messages ...string) *tune.Tuning {
	t.Helper()
	tuning, err := tune.Tune(t.Context(), mappings, inputsOf(messages...), options)
	if err != nil {
		t.Fatalf("%v\n%s\n%s", err, mappings[0].Source, strings.Join(messages, "\n"))
	}
	for _, tuned := range tuning.Mappings {
		if m := tuned.Mapping; options.Evolving != nil { // the caller makes the changes then
			source, err := tune.Apply(m.File, []byte(m.Source), metadata.Options{}, tuned.Changes...)
			if err != nil {
				t.Fatal(err)
			}
			tuned.Result = parseMapping(t, string(source))
		}
	}
	return tuning
}

var evolving = tune.Options{Evolving: &tune.Evolving{}}

// adopt runs tune --standard, and fails unless once is enough.
func adopt(t *testing.T, m *metadata.Mapping, messages ...string) *metadata.Mapping {
	t.Helper()
	result := tuneWith(t, tune.Options{Standard: true}, []*metadata.Mapping{m}, messages...).Mappings[0].Result
	for _, c := range tuneWith(t, tune.Options{Standard: true}, []*metadata.Mapping{result}, messages...).Mappings[0].Changes {
		t.Errorf("tuning again changes %s: %s\n%s", c.Path, c.Reason, result.Source)
	}
	if lacks := tuneAsIs(t, result, messages...).Mappings[0].Lacks; lacks != "" {
		t.Errorf("it still lacks something of %s:\n%s", lacks, result.Source)
	}
	return result
}

func TestInferredViews(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		samples     []string
		query, want string
	}{
		"other prefixes": {[]string{ublInvoice("2026-03-02", "100")}, "select number, issue_date, net_amount from invoice.invoices", "7|2026-03-02|100"},
		"a word for an amount": {
			[]string{ublInvoice("soon", "n/a")}, "select pg_typeof(issue_date), pg_typeof(net_amount), net_amount from invoice.invoices", "date|numeric|",
		},
		"two versions": {
			[]string{statement("08", "<Cd>PDNG</Cd>", "<DtTm>2026-04-01T23:30:00-05:00</DtTm>"), statement("02", "BOOK", "<Dt>2026-04-02</Dt>")},
			"select status, booking_date, amount from camt_053_001_08.entries order by 2", "PDNG|2026-04-01|-5\nBOOK|2026-04-02|-5",
		},
		"an item with a letter": {
			[]string{orderItem("ORDERS02", "<POSEX>00010A</POSEX><MENGE>5</MENGE>")}, "select item, quantity from orders02.order_lines", "00010A|5",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := rowsOf(t, onlyMapping(t, infer(t, c.samples...)), c.query, c.samples...); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// drawDocument writes some of a standard's elements, with any texts, and perhaps twice.
func drawDocument(t *rapid.T, m *metadata.Mapping) string {
	texts := rapid.SampledFrom([]string{"", "1", "007", "1.50", "2,5", "x", "n/a", "true", "20260131", "2026-01-31", "2026-01-31T08:15:00", "<b>x</b>y"})
	var children func(e *metadata.Element) string
	children = func(e *metadata.Element) (content string) {
		for _, child := range e.Children {
			for range rapid.SampledFrom([]int{0, 0, 0, 1, 1, 1, 1, 2}).Draw(t, "times") {
				inner := children(child)
				if inner == "" && child.Column != nil {
					inner = texts.Draw(t, "text")
				}
				if !child.Attribute && e.Local != "EDI_DC40" {
					content += "<" + child.Name + ">" + inner + "</" + child.Name + ">"
				}
			}
		}
		return content
	}
	if m.IDoc != "" {
		return "<" + m.IDoc + "><IDOC>" + children(m.Root) + "</IDOC></" + m.IDoc + ">"
	}
	declarations := ` xmlns:r="` + rapid.SampledFrom(m.DocumentNamespaces()).Draw(t, "version") + `"`
	if !m.Unqualified {
		declarations += strings.Replace(declarations, ":r", "", 1)
	}
	for prefix, uri := range m.Namespaces {
		declarations += fmt.Sprintf(" xmlns:%s=%q", prefix, uri)
	}
	return "<r:" + m.Root.Local + declarations + ">" + children(m.Root) + "</r:" + m.Root.Local + ">"
}

func TestViewsKeepTheirTypesWhateverTheSamplesHold(t *testing.T) {
	t.Parallel()
	for _, s := range []*standard.Standard{
		standard.Of("ORDERS05", "", ""), standard.Of("INVOIC02", "", ""), standard.Of("MATMAS05", "", ""),
		standard.Of("", "Invoice", ublPrefix+"Invoice-2"), standard.Of("", "Document", camtPrefix+"02"),
		standard.Of("", "CrossIndustryInvoice", "urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100"),
		standard.Of("", "FatturaElettronica", "http://ivaservizi.agenziaentrate.gov.it/docs/xsd/fatture/v1.2"),
	} {
		documents := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) string { return drawDocument(t, s.Mapping) }), 4, 4)
		for seed := range seeds(20) {
			t.Run(s.Name+"/"+strconv.Itoa(seed), func(t *testing.T) {
				samples := documents.Example(seed)
				inference := inferAsIs(t, samples[:2]...)
				if len(inference.Mappings) != 1 {
					t.Fatalf("%v\n%s", inference.Problems, strings.Join(samples[:2], "\n"))
				}
				bare := inference.Mappings[0].Spec()
				bare.Key, bare.Views = nil, nil
				bare.Root.Derive = nil
				untyped := tuneAsIs(t, parseMapping(t, bare.YAML()), samples[2:]...).Mappings[0].Result
				for step, m := range map[string]*metadata.Mapping{
					"inferred": inference.Mappings[0],
					"tuned":    tuneAsIs(t, inference.Mappings[0], samples[2:]...).Mappings[0].Result,
					"evolved":  tuneWith(t, evolving, inference.Mappings, samples[2:]...).Mappings[0].Result,
					"adopted":  tuneWith(t, tune.Options{Standard: true}, []*metadata.Mapping{untyped}, samples...).Mappings[0].Result,
				} {
					if d := cmp.Diff(viewTypes(s.Mapping), viewTypes(m)); d != "" {
						t.Errorf("%s: %s\n%s", step, d, strings.Join(samples, "\n"))
					}
				}
			})
		}
	}
}

func TestVersionsInInference(t *testing.T) {
	t.Parallel()
	definition := func(idocType, fields string) string {
		return strings.Replace(exportWith(fields), "ZORDER", idocType, 1)
	}
	schema := func(version, content string) string {
		return `<x:schema xmlns:x="http://www.w3.org/2001/XMLSchema" elementFormDefault="qualified" targetNamespace="` + camtPrefix + version +
			`"><x:element name="Document"><x:complexType>` + content + `</x:complexType></x:element></x:schema>`
	}
	for name, c := range map[string]struct {
		inputs []string
		want   string
	}{
		"the first gives the name": {[]string{orderItem("ORDERS05", ""), orderItem("ORDERS02", ""), orderItem("ORDERS02", "")}, "orders05[ORDERS05 ORDERS02]"},
		"a custom type is none":    {[]string{masterData("MATMAS05", "<E1MARAM/>"), masterData("ZMAT", "<E1MARAM/>")}, "matmas05[MATMAS05] zmat[ZMAT]"},
		"a longer segment":         {[]string{definition("MATMAS06", "A/1 B/2"), definition("MATMAS05", "A/1")}, "matmas05[MATMAS05 MATMAS06]"},
		"other widths":             {[]string{definition("MATMAS06", "A/2"), definition("MATMAS05", "A/1")}, "matmas05[MATMAS05] matmas06[MATMAS06] warning"},
		"one definition":           {[]string{masterData("MATMAS06", ""), definition("MATMAS05", "A/1")}, "matmas05[MATMAS05 MATMAS06]"},
		"two schemas": {
			[]string{schema("02", sequence(declared("Old*", "string"))), schema("08", sequence(declared("New", "date"), declared("Old", "string")))},
			"camt_053_001_02[02 08]",
		},
	} {
		inference := inferAsIs(t, c.inputs...)
		var got []string
		for _, m := range inference.Mappings {
			got = append(got, strings.ReplaceAll(fmt.Sprint(m.Name, append(m.IDocTypes(), m.DocumentNamespaces()...)), camtPrefix, ""))
			if old := m.Find("Old"); old != nil && (!old.Repeats || m.Find("New").Required) {
				t.Errorf("%s: a valid document of the older version does not fit:\n%s", name, m.Source)
			}
		}
		if strings.Contains(fmt.Sprint(inference.Warnings), "cannot share the tables") {
			got = append(got, "warning")
		}
		if got := strings.Join(got, " "); got != c.want || len(inference.Problems) > 0 {
			t.Errorf("%s: got %s, want %s; %v", name, got, c.want, inference.Problems)
		}
	}
}

func TestVersionsInTuning(t *testing.T) {
	t.Parallel()
	const typed = "name: a\nidoc: MATMAS05\nelements: {EDI_DC40: {elements: {IDOCTYP: text}}, E1A: {table: a, elements: {A: {format: text, width: 1}}}}\n"
	sample := masterData("MATMAS06", "")
	for name, c := range map[string]struct {
		mappings    []string
		input, want string
	}{
		"a sample":       {[]string{typed}, sample, "[MATMAS05 MATMAS06]"},
		"a definition":   {[]string{typed}, strings.Replace(exportWith("A/1 B/1"), "ZORDER", "MATMAS06", 1), "[MATMAS05 MATMAS06]"},
		"other widths":   {[]string{typed}, strings.Replace(exportWith("A/2"), "ZORDER", "MATMAS06", 1), "other fields or widths"},
		"another has it": {[]string{typed, "name: b\nidoc: MATMAS06\n"}, sample, "the mapping b has it"},
		"conditions":     {[]string{typed + "when: {EDI_DC40/SNDPRN: A}\n"}, sample, "has when:"},
		"no IDOCTYP":     {[]string{"name: a\nidoc: MATMAS05\n"}, sample, "needs a column for EDI_DC40/IDOCTYP"},
	} {
		var mappings []*metadata.Mapping
		for _, text := range c.mappings {
			mappings = append(mappings, parseMapping(t, text))
		}
		tuning := tuneWith(t, tune.Options{}, mappings, c.input)
		types := tuning.Mappings[0].Result.IDocTypes()
		if got := fmt.Sprint(types, tuning.Warnings); !strings.Contains(got, c.want) || len(types)+len(tuning.Warnings) != 2 {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAMappingWithoutPrefixesGetsItsStandard(t *testing.T) {
	t.Parallel()
	sample := ublInvoice("2026-03-02", "100.50")
	m := parseMapping(t, "name: mine\ndocument: /Invoice\nelements: {ID: {column: no}, IssueDate: text, LegalMonetaryTotal: {elements: {TaxExclusiveAmount: text}}}")
	if tuned := tuneAsIs(t, m, sample).Mappings[0]; tuned.Lacks != "UBL Invoice" || len(tuned.Result.Views) > 0 {
		t.Errorf("plain tuning says that it lacks %q, and gives\n%s", tuned.Lacks, tuned.Result.Source)
	}
	const query = "select no, issue_date + 1, net_amount from mine.document join mine.invoices using (_doc, issue_date)"
	if got, want := rowsOf(t, adopt(t, m, sample), query, sample), "7|2026-03-03|100.50"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestADerivedColumnGoesToTheRowOfItsSource(t *testing.T) {
	t.Parallel()
	sample := statement("02", "BOOK", "<DtTm>2026-04-01T00:30:00+02:00</DtTm>")
	m := parseMapping(t, "name: mine\ndocument: /Document\nnamespace: "+camtPrefix+"02\nelements: {BkToCstmrStmt: {elements: {Stmt: {elements: {Ntry: {elements: {"+
		"BookgDt: {table: booked, elements: {DtTm: {column: booking_day}}}}}}}}}}")
	if got, want := rowsOf(t, adopt(t, m, sample), "select booking_date, amount from mine.entries", sample), "2026-04-01|-5"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheStandardLeavesWhatTheUserChose(t *testing.T) {
	t.Parallel()
	material := func(order, identity string) *metadata.Mapping {
		return parseMapping(t, "name: m\nidoc: MATMAS05\ncurrent: {order: "+order+"}\nelements:\n  EDI_DC40: {elements: {DOCNUM: text, SERIAL: text}}\n"+
			"  E1MARAM: {table: e1maram, identity: "+identity+", elements: {MATNR: text, MATNR_LONG: text, E1MARCM: {table: plant, elements: {WERKS: text}}}}")
	}
	for m, want := range map[*metadata.Mapping]string{
		material("[EDI_DC40/SERIAL, EDI_DC40/DOCNUM]", "[MATNR or MATNR_LONG]"): "{[CREDAT CRETIM SERIAL DOCNUM] MSGFN} document[EDI_DC40/SNDPRN] " +
			"e1maram[code(MATNR or MATNR_LONG)] plant[WERKS]",
		material("[EDI_DC40/DOCNUM]", "[MATNR]"): "{[DOCNUM] MSGFN} document[EDI_DC40/SNDPRN] e1maram[MATNR] plant[WERKS]",
	} {
		if got := currentOf(adopt(t, m)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	m := adopt(t, parseMapping(t, "name: m\nidoc: ORDERS05\nkey: [A]\nviews: {orders: {columns: {a: A}}}\nelements: {A: text}"))
	if spec := m.Spec(); len(spec.Key) != 1 || len(spec.Views["orders"].Columns) != 1 || len(spec.Views) != 3 || m.Find("EDI_DC40/TABNAM") == nil {
		t.Errorf("got\n%s", m.Source)
	}
}

func TestDescriptionsTypeFields(t *testing.T) {
	t.Parallel()
	for field, want := range map[string]string{
		"ABRAB/8/Schedule line date from": "date keep",
		"ABRAB/10/Date":                   "text",
		"ABCDE/6/Time of arrival":         "time keep",
		"ABCDE/6/Time zone":               "text",
		"ABCDE/6/Lead time":               "text",
		"ABCDE/14/Authorization time":     "timestamp keep",
		"ABCDE/15/Quantity in sales unit": `decimal(sign="trailing")`,
		"ABCDE/15/Unit of the quantity":   "text",
		"ABCDE/2/Sales tax":               "text",
		"USR04/10/User-defined data":      "text",
	} {
		i := strings.LastIndexByte(field, '/')
		name, _, _ := strings.Cut(field, "/")
		definition := strings.Replace(exportWith(field[:i]), "${"+name+`}: "it", #1`, field[i+1:], 1)
		if got := formatOf(inferDefined(t, definition).Find("E1A/" + name)); got != want {
			t.Errorf("%s: got %s, want %s", field, got, want)
		}
	}
}

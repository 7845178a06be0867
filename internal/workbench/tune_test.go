package workbench_test

import (
	"archive/zip"
	"fmt"
	"html"
	"io"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"example.com/idocdb/internal/testtools/packed"
	"example.com/idocdb/metadata"
	"example.com/idocdb/server"
)

func (w *testSite) example(name string) string {
	w.t.Helper()
	content, err := os.ReadFile("../../examples/" + name)
	w.check(err)
	return string(content)
}

// zipOf takes pairs of a name and a content.
func (w *testSite) zipOf(members ...string) string {
	var archive strings.Builder
	files := zip.NewWriter(&archive)
	for i := 0; i < len(members); i += 2 {
		file, err := files.Create(members[i])
		w.check(err)
		_, err = io.WriteString(file, members[i+1])
		w.check(err)
	}
	w.check(files.Close())
	return archive.String()
}

func TestLossShowsInThePreviewTheVerdictAndThePlan(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(tunedSlipMapping)
	first := slip(1, "20260131", "a")
	w.load(first)
	probe := w.run(tuneForm("pick slip Line/ITEM", tunedSlipMapping), first).says(200, "Clean", "000010 10 000010").attribute("data-probe=")
	w.post("/tune/preview", url.Values{"probe": {probe}, "format": {"identifier"}}).says(200, "only under derive").lacks("fits")

	for _, format := range []string{"substring(5)", "cut(8,9)"} {
		w.post("/tune/preview", url.Values{"probe": {probe}, "format": {format}}).says(200, "cuts 2 of 2 values; they cannot be restored").lacks("fits")
		cutting := strings.Replace(tunedSlipMapping, "ITEM_NO", format, 1)
		w.run(tuneForm("run", cutting), first).says(200, "cuts 2 values; they cannot be restored").lacks("Clean", "Nothing is left to fix")
	}

	cutting := strings.Replace(tunedSlipMapping, "ITEM_NO", "substring(5)", 1)
	form := tuneForm("plan slip", cutting)
	w.run(form).says(200, "refused", `would cut it to "00001"`, "Each load cuts text")
	form.Set("allow_loss", "slip")
	const loss = `Line/ITEM: "000010": the format substring(5) cuts it to "00001", and it cannot be restored (document 1)`
	form = confirmation(w.run(form).says(200, loss), cutting)
	form.Set("allow_loss", "slip")
	w.run(form).says(200, "Applied", loss)
}

func TestSamplesThatShareAKeyAreNotClean(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	first := slip(1, "20260131", "a")
	w.run(tuneForm("run", tunedSlipMapping), first, first).says(200, "Clean")
	w.run(tuneForm("run", tunedSlipMapping), first, slip(1, "20260131", "b")).
		says(200, "1 conflict", "sample-1.xml:1, with the key 1 : sample-0.xml:1 has the same key").lacks("Clean")
}

func TestAnApplyThatIsSentAgainIsDone(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	for _, mapping := range []string{slipMapping, tunedSlipMapping} {
		form := confirmation(w.run(tuneForm("plan slip", mapping)), mapping)
		w.run(form).says(200, "Applied")
		w.run(form).says(200, "Applied", "An earlier attempt").lacks("Not done")
	}
	w.sql("select count(*) from idocdb.mappings", "2")
}

func TestAFieldWithoutAFindingCanBeTuned(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(tunedSlipMapping)
	w.load(slip(1, "20260131", "0042"))
	w.run(url.Values{"action": {"choose"}, "stored": {"slip"}}).says(200, "Clean", "DAY 20260131 2026-01-31 date", "NOTE 0042 0042 text").lacks("Use this format")
	w.run(url.Values{"action": {"choose"}, "stored": {"slip"}, "field": {"NOTE"}}).says(200, "NOTE slip · no finding", "Use this format")
}

func TestADefinitionCompletesTheStoredMapping(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	definition, flat := w.example("definitions/ORDERS05.we60.txt"), w.example("flat/orders.txt")
	w.run(url.Values{"action": {"choose"}}, flat).says(200, "WE60", "drop that file on Tune").lacks("infer")

	_, whole, _ := strings.Cut(w.run(url.Values{"action": {"choose"}}, definition).Body.String(), "data-scroll>\n")
	whole, _, _ = strings.Cut(html.UnescapeString(whole), "</textarea>")
	whole = regexp.MustCompile(`(?m)^views:\n( .*\n)*|^ +IDTNR_LONG: .*\n`).ReplaceAllString(whole, "") // they read the fields that are taken out
	for _, fields := range []string{"KTEXT", "IDTNR|KTEXT", "QUALF|IDTNR|KTEXT"} {
		lacking := regexp.MustCompile(`(?m)^ +(`+fields+`): .*\n|^ +(qualifier|values): .*\n`).ReplaceAllString(whole, "")
		lacking = strings.Replace(lacking, "name: orders05", "name: slip", 1)
		page := w.run(tuneForm("run", lacking), flat, definition).says(200, "Proposal").lacks("infer", "drop that file", "Add the widths")
		accept := page.attribute(`id="accept" class="primary" name="action" value=`)
		w.run(tuneForm(accept, lacking), flat, definition).says(200, "Clean")
		if fields == "KTEXT" {
			w.apply(lacking)
		}
	}

	w.run(url.Values{"action": {"choose"}}, definition).says(200, "slip as stored", "Accept 1 proposal").lacks("orders05 inferred")
	w.load(flat)
	w.run(url.Values{"action": {"choose"}, "stored": {"slip"}}, definition).says(200, "slip as stored", "The samples are the latest", "add KTEXT")
}

func TestADefinitionGivesAMappingForXMLItsWidthsAtOnce(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	definition, flat := w.example("definitions/ORDERS05.we60.txt"), w.example("flat/orders.txt")
	_, forXML, _ := strings.Cut(w.run(url.Values{"action": {"choose"}}, w.example("orders/order-4711.xml")).Body.String(), "data-scroll>\n")
	forXML, _, _ = strings.Cut(html.UnescapeString(forXML), "</textarea>")
	accept := w.run(tuneForm("run", forXML), flat, definition).says(200, "Add the widths of all fields").lacks("WE60").attribute(`id="accept" class="primary" name="action" value=`)
	w.run(tuneForm(accept, forXML), flat, definition).says(200, "Clean")
}

func TestSchemasAndArchivesCanBeDropped(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	archive := w.zipOf("receipt.xsd", w.example("receipt.xsd"), "monday.xml", w.example("receipts/monday.xml"))
	w.run(url.Values{"action": {"choose"}}, archive).says(200, "Clean", "Inferred from 1 schema and 1 sample")
	w.run(url.Values{"action": {"choose"}}, packed.Gzip(w.example("receipt.xsd"))).says(200, "Read 1 definition", "Inferred from 1 schema")
}

func TestApplySaysWhichOtherMappingIsInItsWay(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	form := url.Values{"action": {"plan slip"}, "name": {"slip", "other"}, "pristine": {"", ""}, "base": {"", ""}, "mapping": {slipMapping, "name: ["}}
	w.run(form).says(200, "Not done: the mapping other has a mistake")
}

func TestALogHasNoValuesToPointTo(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.run(tuneForm("run", w.example("mappings/gateway_log.yaml")), w.example("logs/gateway.log")).says(200, "Clean", "Download the mapping").lacks("values below")
}

func TestAnApplyLeadsToTheRejectsOfItsType(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	apply := func(mapping string) response {
		return w.run(confirmation(w.run(tuneForm("plan slip", mapping)), mapping)).says(200, "Applied")
	}
	w.load(idoc("DELVRY03", 1, ""), idoc("DELVRY03", 2, ""), idoc("ORDERS05", 3, ""))
	apply(slipMapping).lacks("Replay the rejects")
	w.get(apply(orderMapping).attribute(`id="to-rejects" href=`)).says(200, "1 reject of ORDERS05", "a replay may store it now")
}

func TestTuneNamesNoFlags(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	choose := func(samples ...string) response {
		return w.run(url.Values{"action": {"choose"}}, samples...).lacks("--")
	}
	schema := func(content string) string {
		return `<schema xmlns="http://www.w3.org/2001/XMLSchema">` + content + `</schema>`
	}
	holder := func(name, children string) string {
		return `<element name="` + name + `"><complexType><sequence>` + children + `</sequence></complexType></element>`
	}
	const field = `<element name="at" type="dateTime"/>`
	choose(schema(holder("a", field))).says(200, "change zone= in the mapping", `zone="UTC"`)
	choose(schema(holder("a", field)+holder("b", field))).says(200, "give samples, to show which of these is the document element: a, b")
	var tables strings.Builder
	for i := range metadata.MaxTables + 1 {
		fmt.Fprintf(&tables, `<element name="t%d" type="string" minOccurs="0" maxOccurs="unbounded"/>`, i)
	}
	choose(schema(holder("a", tables.String()))).says(200, "give sample documents with the schema")
}

func TestAMappingInAnArchiveIsUsed(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	archive := w.zipOf("a.xml", slip(1, "20260131", "a"), "slip.yaml", slipMapping, "broken.YML", "name: [")
	w.run(url.Values{"action": {"choose"}}, archive).says(200, "2 findings 1 document", "slip not applied", "broken is not used").lacks("malformed")
	w.run(tuneForm("choose", tunedSlipMapping), archive).says(200, "Clean", "slip is not used, since another here takes its place")
}

func TestALogWithoutAMappingIsToldWhatItNeeds(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.run(url.Values{"action": {"choose"}}, w.example("logs/gateway.log")).says(200, "If this is a log, it needs a mapping with records:")
}

func TestAFormatIsSetByAPathFromTheRoot(t *testing.T) {
	t.Parallel()
	startSite(t, server.Config{}).run(tuneForm("format slip /DAY", slipMapping)).says(200, "DAY now has the format text")
}

func TestWhatIsNoLogGetsNoAdviceAboutLogs(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	archive := w.zipOf("a.xml", slip(1, "20260131", "a"))
	for sample, cause := range map[string]string{
		archive[:len(archive)-30]: "the archive is damaged",
		"":                        "no root element",
		"<Slip><ID>1</Slip>":      "malformed",
		"<Slip>S\xfcd</Slip>":     "--encoding",
	} {
		w.run(url.Values{"action": {"choose"}}, sample).says(200, cause).lacks("a log")
	}
}

func TestStoredSamplesAreDescribedAsTheyAre(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(tunedSlipMapping)
	stored := url.Values{"action": {"choose"}, "stored": {"slip"}}
	w.run(stored).says(200, "There are no documents or rejects of slip to use as samples")
	w.load(slip(1, "never", "a"))
	w.run(stored).says(200, "The samples are 1 reject of slip, which has no stored documents")
	w.load(slip(2, "20260131", "a"), slip(2, "20260131", "b"))
	w.run(stored).says(200, "an earlier document with the same file name and line has the same key")
}

func TestARowThatOccursOnceHasNoNumber(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(tunedSlipMapping)
	w.load("<Slip><ID>1</ID><Line><ITEM>000010</ITEM><PRICE>1.00</PRICE></Line></Slip>")
	w.sql("update slip.line set price = 2 returning 1", "1")
	w.get("/documents/1").says(200, "Line/PRICE Line (ITEM 000010)")
}

package workbench_test

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"example.com/idocdb/server"
)

func TestAnInferredMappingDoesNotTakeTheNameOfAnotherType(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(`{name: bill, document: /Bill, namespace: "urn:bill:3", elements: {ID: text}}`)
	w.run(url.Values{"action": {"choose"}}, `<Bill xmlns="urn:bill:4"><NR>1</NR></Bill>`).says(200, "Mapping bill_4 inferred")
	w.run(url.Values{"action": {"choose"}, "source": {"inferred"}}, `<Bill xmlns="urn:bill:3"><ID>1</ID></Bill>`).says(200, "Mapping bill differs from stored")
}

func TestAPlanStartsWithWhatIsDroppedOrRejected(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(slipMapping)
	changed := strings.Replace(slipMapping, "  NOTE: text\n", "  MEMO: text\n", 1)
	w.run(tuneForm("plan slip", changed), slip(1, "soon", "a"), "<Other/>").says(200,
		"This mapping rejects 1 of its samples. No mapping here reads 1 of the samples. "+
			"Drops and moves: 1 step drop the column document.note; its content moves to the residue add the column document.memo text")
	w.run(tuneForm("plan slip", tunedSlipMapping), slip(1, "20260131", "a")).says(200, "Plan for").lacks("Drops and moves", "rejects")
}

func TestADraftDoesNotUndoAChangeThatCameAfterIt(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(slipMapping)
	mine := strings.Replace(slipMapping, "integer", "ITEM_NO", 1)
	form := tuneForm("plan slip", mine)
	form.Set("base", w.run(tuneForm("run", slipMapping)).attribute(`name="base" value=`))
	w.apply(slipMapping + "  MEMO: text\n")

	told := w.run(form).says(200, "Not done: another version was applied", "would undo that change").lacks("Plan for")
	form.Set("base", told.attribute(`name="base" value=`))
	w.run(form).says(200, "Not done")

	for _, name := range []string{"other", "slip"} { // a new name, and the old one again
		form.Set("mapping", strings.Replace(mine, "slip", name, 1))
		form.Set("base", w.run(form).attribute(`name="base" value=`))
		form.Set("name", name)
	}
	w.run(form).says(200, "Not done")
	form.Set("action", "reopen slip")
	w.run(form).says(200, "as stored", "MEMO")

	form.Set("action", "rebase slip")
	form.Set("base", w.run(form).says(200, "differs from stored").attribute(`name="base" value=`))
	form.Set("action", "plan slip")
	w.run(form).says(200, "Drops and moves: 1 step drop the column document.memo")
}

func TestAnEditAfterTheQuestionBringsANewQuestion(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(slipMapping)
	w.load(slip(1, "20260131", "a"), slip(1, "20260131", "b"))
	for _, form := range []url.Values{{"id": {"1"}}, {"mapping": {"slip"}, "reason": {"conflict"}, "path": {"ID"}}} {
		form.Set("on_conflict", "replace")
		question := w.replay(form)
		w.sql("update slip.line set price = price + 1", "")
		w.confirm(form, question).says(200, "changed after you were asked", "Edits in SQL are lost in 1 document")
		w.sql("select note from slip.document", "a")
	}
}

func TestTheResultOfAReplacementHasTheNumberOfItsQuestion(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(slipMapping)
	for _, version := range []string{"1a", "2a", "3a", "1b", "2b", "2c", "3b"} {
		w.load(slip(int(version[0]-'0'), "20260131", version))
	}
	w.load(slip(4, "soon", "a"))
	w.sql("delete from slip.document where id = '3'", "")
	form := url.Values{"mapping": {"slip"}, "reason": {"conflict"}, "path": {"ID"}, "on_conflict": {"replace"}}
	question := w.replay(form).says(200, "Replace 2 stored documents?", "4 rejects will be loaded")
	w.confirm(form, question).says(200,
		"1 stored. 2 documents replaced. 1 reject gave way to a later one with the same key. Open the documents 1 , 2 , 3 . No more rejects of slip").lacks("soon")
}

func TestThePreviewTriesEveryTextOrSaysSo(t *testing.T) {
	t.Parallel()
	const mapping = `{name: slip, document: /Slip, elements: {Line: {table: line, elements: {PRICE: "decimal(scale=2)"}}}}`
	withPrices := func(n int) string {
		var lines strings.Builder
		for i := range n {
			fmt.Fprintf(&lines, "<Line><PRICE>%d.25</PRICE></Line>", i)
		}
		return "<Slip>" + lines.String() + "<Line><PRICE>7.5</PRICE></Line></Slip>"
	}
	w := startSite(t, server.Config{})
	w.run(tuneForm("run", mapping), withPrices(1200)).says(200, "writes 1 of 1,201 distinct texts differently").lacks("not tried")

	w = startSite(t, server.Config{MaxBody: 100_000})
	probe := w.run(tuneForm("run", mapping), withPrices(1200)).says(200, "7.5 7.5 7.5 0 1× differs", "more were not tried").attribute("data-probe=")
	w.post("/tune/preview", url.Values{"probe": {probe}, "format": {"decimal"}}).says(200, "that it was tried on", "were not tried").lacks("every text")
}

func TestThePreviewHasAbsentFieldsSendersAndAlternatives(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	const mapping = `{name: slip, document: /Slip, formatters: {DAY: 'date("DD/MM/YYYY")'},
  senders: {us: {when: {FROM: US}, formatters: {DAY: 'date("MM/DD/YYYY")'}}}, elements: {FROM: text, DAY: text}}`
	probe := w.run(tuneForm("pick slip DAY", mapping), "<Slip><FROM>DE</FROM></Slip>",
		"<Slip><FROM>DE</FROM><DAY>01/02/2026</DAY></Slip>", "<Slip><FROM>US</FROM><DAY>01/02/2026</DAY></Slip>",
		"<Slip><FROM>DE</FROM><DAY>2026-03-04</DAY></Slip>").attribute("data-probe=")
	for format, want := range map[string][]string{
		"DAY":                {"cannot read 1 of 4", "2026-02-01 01/02/2026 1× same", "2026-01-02 01/02/2026 1× from us same", "absent NULL left out 1× same"},
		`DAY or date("iso")`: {"writes 1 of 4 distinct texts differently", "2026-01-02 01/02/2026 1× from us same"},
		`date(null="")`:      {"absent NULL empty 1× differs"},
	} {
		w.post("/tune/preview", url.Values{"probe": {probe}, "format": {format}}).says(200, want...)
	}
}

func TestASampleThatConflictsWithAStoredDocumentIsNotClean(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(tunedSlipMapping)
	w.load(slip(1, "20260131", "a"))
	run := func(sample string) response { return w.run(tuneForm("run", tunedSlipMapping), sample) }
	run(slip(1, "20260131", "a")).says(200, "Clean")
	run(slip(1, "20260131", "b")).says(200, "1 conflict", "document 1 has the same key").lacks("Clean")
	w.run(tuneForm("run", strings.Replace(tunedSlipMapping, "[ID]", "[ID, DAY]", 1)), slip(1, "20260131", "b")).says(200, "were not compared")
	w.sql("delete from slip.document", "")
	run(slip(1, "20260131", "b")).says(200, "Clean")
}

func TestADocumentHasOneTimeOfArrival(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(slipMapping)
	w.load(slip(1, "soon", "a"))
	w.sql("update idocdb.rejects set rejected_at = '2026-01-31 08:00Z'; update idocdb.messages set received_at = '2026-01-31 08:00Z'", "")
	w.apply(strings.Replace(slipMapping, "DAY: date", "DAY: text", 1))
	w.replay(url.Values{"id": {"1"}}).says(200, "1 stored. Open document 1")
	for _, path := range []string{"/documents/1", "/documents", "/documents?to=2026-02-01", "/overview", "/find?value=1"} {
		w.get(path).says(200, "2026-01-31 08:00:00")
	}
	w.get("/documents?from=2026-02-01").says(200, "No document matches")
}

func TestDocumentsAreFilteredByTheirOwnFields(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	for _, idocType := range []string{"ORDERS05", "INVOIC02"} {
		w.apply(fmt.Sprintf("{name: %s, idoc: %s, elements: {EDI_DC40: {elements: {SNDPRN: text, RCVPRN: text, MESTYP: {column: kind}, CREDAT: date}}}}",
			strings.ToLower(idocType), idocType))
	}
	w.apply(slipMapping)
	const message = "<%s><IDOC><EDI_DC40><SNDPRN>%s</SNDPRN><RCVPRN>%s</RCVPRN><MESTYP>%s</MESTYP><CREDAT>%s</CREDAT></EDI_DC40></IDOC></%[1]s>"
	w.load(fmt.Sprintf(message, "ORDERS05", "0000004711", "ERP", "ORDERS", "20260131"), fmt.Sprintf(message, "ORDERS05", "O'HARA @limit", "ERP", "ORDCHG", "20260201"),
		fmt.Sprintf(message, "INVOIC02", "ERP", "0000004711", "INVOIC", "20260131"), slip(1, "20260131", "a"))
	for query, want := range map[string]string{
		"field.SNDPRN|RCVPRN=4711":                     "3 1",
		"field.SNDPRN|RCVPRN=4711&field.MESTYP=INVOIC": "3",
		"field.EDI_DC40/SNDPRN=O'HARA+@limit":          "2",
		"field.kind=ORDCHG&type=ORDERS05":              "2",
		"field.CREDAT=20260131":                        "3 1",
		"field.CREDAT=2026-02-01":                      "2",
		"field.CREDAT=soon":                            "",
		"field.NOTE=a&field.MESTYP=":                   "4",
	} {
		var ids []string
		for _, match := range regexp.MustCompile(`"id":(\d+)`).FindAllStringSubmatch(w.get("/api/documents?"+query).says(200).Body.String(), -1) {
			ids = append(ids, match[1])
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
	w.apply(`{name: bill, document: /B, namespaces: {a: "urn:a"}, elements: {"a:ID": text, O: {elements: {"a:ID": {column: o_id}, X: text}}, P: {elements: {X: {column: p_x}}}}}`)
	w.load(`<B xmlns:a="urn:a"><a:ID>1</a:ID><O><a:ID>2</a:ID></O></B>`)
	for query, want := range map[string]string{"a:ID=1": `"id":5`, "ID=1": `"id":5`, "O/ID=2": `"id":5`, "a:ID=2": `"documents":[]`, "X=1": "exactly one column"} {
		if got := w.get("/api/documents?type=bill&field." + query).Body.String(); !strings.Contains(got, want) {
			t.Errorf("%s: no %s in %s", query, want, got)
		}
	}
	w.get("/api/documents?field.PRICE=1").says(404, "PRICE")
	w.get("/documents?field=MESTYP&value=ORDCHG").says(200, "Partner", "no column for such a field: bill , slip", "Document 2").lacks("Document 1")
	w.get("/documents?value=ORDCHG").says(200, "field must be")
}

func TestTheQueriesOnATypesPageRun(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(`{name: slip, document: /Slip, views: {notes: {rows: Line/Note, columns: {text: .}}},
  elements: {Line: {table: order, description: An ordered thing, elements: {Note: {table: My Note, format: text}}}}}`)
	w.load("<Slip><Line><Note>a</Note><Note>b</Note></Line><Line><Note>c</Note></Line></Slip>")
	page := w.get("/types/slip").says(200, "order An ordered thing Line")
	queries, want := regexp.MustCompile(`select \*[^;]*`).FindAllString(page.text(), -1), []string{"3", "1", "2", "3"}
	if len(queries) != len(want) || !strings.Contains(queries[0], "notes") {
		t.Fatalf("the queries are %q", queries)
	}
	for i, query := range queries {
		w.sql(strings.Replace(query, "*", "count(*)", 1), want[i])
	}
}

package workbench_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"example.com/idocdb/internal/testtools/packed"
	"example.com/idocdb/internal/workbench"
	"example.com/idocdb/server"
)

func TestRequiresAuthorisation(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{Token: "operator", IntakeToken: "sender"})
	const operator = "Bearer operator"
	for pattern := range workbench.Routes(workbench.Config{}) {
		method, path, _ := strings.Cut(strings.NewReplacer("{$}", "", "{id}", "1", "{file}", "base.css", "{name}", "slip").Replace(pattern), " ")
		for name, c := range map[string]struct {
			headers []string
			want    int
		}{
			"no token":           {nil, http.StatusUnauthorized},
			"a wrong token":      {[]string{"Authorization", "Bearer guess"}, http.StatusUnauthorized},
			"the sender's token": {[]string{"Authorization", "Bearer sender"}, http.StatusForbidden},
			"another site":       {[]string{"Authorization", operator, "Sec-Fetch-Site", "cross-site"}, http.StatusForbidden},
			"another origin":     {[]string{"Authorization", operator, "Origin", "https://elsewhere.example"}, http.StatusForbidden},
		} {
			if got := w.request(method, path, nil, c.headers...).Code; got != c.want {
				t.Errorf("%s with %s: status %d, want %d", pattern, name, got, c.want)
			}
		}
		answer := w.request(method, path, nil, "Authorization", operator, "Sec-Fetch-Site", "same-origin")
		if answer.Code == http.StatusUnauthorized || answer.Code == http.StatusForbidden || answer.Code >= http.StatusInternalServerError {
			t.Errorf("%s for an operator: status %d", pattern, answer.Code)
		}
		if policy := answer.Header().Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") {
			t.Errorf("%s has the policy %q", pattern, policy)
		}
	}
}

func TestSaysWhatToDoFirst(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.get("/").says(200, "Drop sample files here")
	w.get("/overview").says(200, "no mapping yet")
	w.get("/documents").says(200, "No document is stored yet")
	w.get("/documents?from=lately").says(200, "from must be like")
	w.get("/documents/7").says(404, "there is no document 7")
	w.get("/rejects").says(200, "Nothing is rejected")
	w.get("/?type=slip").says(404, "That did not work", `there is no type "slip"`)
	w.request(http.MethodGet, "/documents/7", nil).says(404, `{"error":"there is no document 7`)
	w.request(http.MethodGet, "/nowhere", nil).says(404, `{"error":"not found"}`)
}

func TestChoosesAMappingForEachType(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(slipMapping)
	definition, err := os.ReadFile("../../examples/definitions/ORDERS05.we60.txt")
	w.check(err)
	flat, err := os.ReadFile("../../examples/flat/orders.txt")
	w.check(err)
	first := slip(1, "20260131", "a")

	w.run(url.Values{"action": {"choose"}}, first, string(definition), string(flat)).says(200, "2 findings", "slip as stored", "orders05 inferred")
	w.run(url.Values{"action": {"choose"}, "source": {"inferred"}}, first).says(200, "Clean", "slip differs from stored")
	w.run(url.Values{"action": {"choose"}}, packed.Gzip(string(definition))).says(200, "Read 1 definition", "orders05 inferred")
	w.run(tuneForm("choose", slipMapping+"# mine\n"), first).says(200, "# mine")
	w.run(tuneForm("discard slip", slipMapping+"# mine\n"), first).says(200, "slip as stored")
	w.run(tuneForm("accept-all", slipMapping), first).says(200, "Made 2 changes", "Clean")
	w.run(url.Values{"action": {"choose"}}, "<Slip><ID>").says(200, "1 rejected", "malformed")
	w.sql("select count(*) from idocdb.messages", "0")
}

func TestShowsMistakesInPlace(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	first := slip(1, "20260131", "a")
	w.run(tuneForm("run", strings.Replace(slipMapping, "date", "daet", 1)), first).says(200, "Line 6:8: unknown step daet", "DAY: daet")
	form := tuneForm("format slip Line/ITEM", slipMapping)
	form.Set("format", "leading_zeros(")
	probe := w.run(form, first).says(200, "Not done", "ITEM: integer").attribute("data-probe=")

	w.store.Close() // a preview needs no database
	w.post("/tune/preview", url.Values{"probe": {probe}, "format": {"leading_zeros(6)"}}).says(200, "000010 10 000010", "fits every text")
	w.post("/tune/preview", url.Values{"probe": {probe}, "format": {"date"}}).says(200, "unreadable", "cannot read 2 of 2 distinct texts")
}

func TestGivesAdviceThatFitsTheBrowser(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(slipMapping)
	first := slip(1, "20260131", "a long note")
	w.load(first)
	w.run(tuneForm("run", strings.Replace(slipMapping, "date", "${DAY}", 1)), first).says(200, "write the value in")
	w.run(tuneForm("plan slip", strings.Replace(slipMapping, "DAY: date", "DAY: cut(0, 4)", 1))).says(200, "permit that below")
	w.run(tuneForm("run", slipMapping), slip(2, "20260131", "\xFC")).says(200, "idocdb ingest --encoding")
}

func TestAppliesOnlyThePlanThatWasShown(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(slipMapping)
	w.load(slip(1, "20260131", "a long note"))
	fixed := strings.Replace(slipMapping, "integer", "ITEM_NO", 1)
	const version = "select max(version) from idocdb.mappings"

	plan := w.run(tuneForm("plan slip", fixed)).says(200, "line.item", "1 document would be rewritten")
	w.run(confirmation(plan, strings.Replace(fixed, "decimal", "text", 1))).says(200, "edited after its plan was shown")
	w.sql(version, "1")
	w.apply(strings.Replace(slipMapping, "DAY: date", "DAY: text", 1))
	w.run(confirmation(plan, fixed)).says(200, "another version was applied")
	w.sql(version, "2")
	w.run(confirmation(w.run(tuneForm("plan slip", fixed)), fixed)).says(200, "Applied", "as stored")
	w.sql("select source from idocdb.mappings where version = 3", fixed)

	cutting := strings.Replace(fixed, "NOTE: text", "NOTE: cut(0, 1)", 1)
	refused := confirmation(w.run(tuneForm("plan slip", cutting)).says(200, "refused", "cut stored values"), cutting)
	refused.Set("allow_loss", "slip")
	w.run(refused).says(200, "edited after its plan was shown")
	w.sql("select note from slip.document", "a long note")
}

func TestLimitsRuns(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it uses large inputs")
	}
	t.Parallel()
	w := startSite(t, server.Config{MaxBody: 1 << 20})
	w.run(url.Values{"action": {"choose"}}, strings.Repeat("x", 2<<20)).says(413, "limit of 1 MiB")

	w.run(url.Values{"action": {"choose"}}, packed.Gzip(strings.Repeat("x", 2<<20))).says(413, "up to 1 MiB of samples")

	var slow sync.WaitGroup
	var uploads []*io.PipeWriter
	for range 2 {
		body, upload := io.Pipe()
		slow.Go(func() {
			w.request(http.MethodPost, "/tune/run", body, "Content-Type", "multipart/form-data; boundary=b")
		})
		_, err := io.WriteString(upload, "--b") // returns once the run reads
		w.check(err)
		uploads = append(uploads, upload)
	}
	w.run(url.Values{"action": {"choose"}}).says(200) // slow uploads hold nothing
	for _, upload := range uploads {
		upload.Close()
	}
	slow.Wait()
}

func TestLeadsFromOverviewToAFinding(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(strings.Replace(slipMapping, "/Slip", "//Slip", 1))
	var slips strings.Builder
	for id := range 210 {
		slips.WriteString(slip(id+1, "20260131", "a"))
	}
	w.load("<Slips>"+slips.String()+"</Slips>", slip(1, "20260131", "a"), slip(999, "soon", "a"))
	for _, path := range []string{"/overview", "/overview?by=hour"} {
		w.get(path).says(200, "210 stored 1 duplicate 1 rejected", "Line/PRICE irregular 200", "the latest 200 documents")
	}
	w.run(url.Values{"action": {"choose"}, "stored": {"slip"}, "field": {"Line/PRICE"}}).
		says(200, "the latest 200 documents of slip, and 1 of its rejects", "Line/ PRICE changed")

	older := w.get("/documents?type=slip").says(200, " 210 slip").attribute(`rel="next" href=`)
	w.get(older).says(200, " 160 slip")
	w.get("/documents?key=404").says(200, "No document matches")
}

func TestShowsADocument(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(slipMapping + "    derive:\n      digits: ITEM | cut(4, 6)\n")
	w.load(strings.Replace(slip(1, "20260131", "a"), "</NOTE>", "</NOTE><ODD>x</ODD>", 1))
	w.get("/documents/1").says(200, "as it arrived", "DAY 20260131 2026-01-31", "ODD x unmapped", "ITEM 000020 20", "PRICE 7.50- -7.50", "digits derived 20")
	w.sql("update slip.line set price = 99 where item = 20", "")
	w.get("/documents/1").says(200, "edited", "Line/PRICE Line no. 2 (ITEM 000020) 12.00 99")
	w.sql("update slip.line set price = 'NaN'", "")
	w.get("/documents/1").says(200, "It cannot be written", "price")

	w.load("<Slip><ID>2</ID>" + strings.Repeat("<Line><ITEM>1</ITEM></Line>", 600) + "<Line><ITEM>777</ITEM></Line></Slip>")
	w.get(w.get("/documents/2").says(200, "Entries 1 to 1,000 of 1,805").attribute(`rel="next" href=`)).says(200, "ITEM 777 777")
}

func TestReplaysOneGroupOnly(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(slipMapping)
	w.load(slip(1, "20260131", "first"), slip(1, "20260131", "second"), "<Slip>\n<ID>3</DI>\n</Slip>")
	for id := range 11 {
		w.load(slip(id+10, fmt.Sprint("day", id), "a"))
	}
	w.get(w.get("/rejects").says(200, "11 rejects of slip at DAY", "<DAY> day0 </DAY>").attribute(`rel="next" href=`)).says(200, "day10")
	w.get("/rejects?reason=malformed&path="+w.get("/api/rejects/2").attribute(`"path":`)).says(200, "not well-formed", "<ID>3")

	conflict := url.Values{"mapping": {"slip"}, "reason": {"conflict"}, "path": {"ID"}}
	w.replay(url.Values{}).says(200, "Nothing was left to replay")
	w.replay(conflict).says(200, "1 rejected again")
	conflict.Set("on_conflict", "replace")
	question := w.replay(conflict).says(200, "Replace 1 stored document?", "NOTE first second", "document 1")
	w.sql("select note from slip.document", "first")
	w.confirm(conflict, question).says(200, "1 document replaced")
	w.sql("select note, (select count(*) from idocdb.rejects) from slip.document", "second|12")
}

func TestADocumentShowsTheColumnThatANameWasLoadedInto(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(`{name: s, document: /s, namespaces: {a: "urn:a"}, elements: {"@a:kind": text, "a:id": {column: a_id}, id: text}}`)
	w.load(`<s xmlns="urn:s" xmlns:a="urn:a" xmlns:b="urn:b" a:kind="one" b:kind="two"><a:id>three</a:id><id>four</id></s>`)
	w.get("/documents/1").says(200, "@kind one one kind · text @b:kind two unmapped id three three a_id · text id four four id · text")
}

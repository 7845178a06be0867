package workbench_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"example.com/idocdb/server"
)

func idoc(idocType string, number int, segments string) string {
	return fmt.Sprintf("<%s><IDOC><EDI_DC40><DOCNUM>%016d</DOCNUM><SNDPRN>ERP</SNDPRN></EDI_DC40>%s</IDOC></%[1]s>", idocType, number, segments)
}

const orderMapping = `name: orders
idoc: ORDERS05
key: [EDI_DC40/SNDPRN, EDI_DC40/MANDT, EDI_DC40/DOCNUM]
elements:
  EDI_DC40: {elements: {MANDT: text, DOCNUM: text, SNDPRN: text}}
  E1EDK01: {table: head, elements: {BELNR: {search: true, description: Order number}, DATUM: date}}
  E1EDP01: {table: item, elements: {POSEX: ITEM_NO, NOTE: text}}
`

func TestAReplayIsNoArrival(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(slipMapping)
	w.load(slip(1, "soon", "a"), slip(2, "soon", "a"), "<Slip>")
	w.sql("update idocdb.rejects set rejected_at = '2026-01-31 08:00Z'", "")
	for range 3 {
		w.post("/api/rejects/replay", nil).says(200, `"rejected":3`)
	}
	w.get("/overview").says(200, "0 stored 0 duplicates 2 rejected", "0 stored 0 duplicates 1 rejected")
	w.sql("select count(*) from idocdb.rejects where rejected_at = '2026-01-31 08:00Z'", "3")

	w.apply(strings.Replace(slipMapping, "DAY: date", "DAY: text", 1))
	w.replay(url.Values{"id": {"1"}}).says(200, "1 stored")
	w.replay(url.Values{"id": {"1"}}).says(200, "Nothing was left to replay").lacks("0 stored")
}

func TestAPagePastTheEndStillShowsRejects(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(slipMapping)
	w.load(slip(1, "soon", "a"))
	for _, query := range []string{"skip=50", "mapping=slip&reason=invalid&path=DAY&after=9", "mapping=gone&after=9"} {
		w.get("/rejects?"+query).says(200, "1 reject of slip", "soon")
	}
	w.get("/rejects?type=other").says(200, "Nothing of other is rejected")
}

func TestARejectIsSupersededOnlyByALaterDocument(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(slipMapping)
	w.load(slip(1, "soon", "a"), slip(1, "20260131", "a"), slip(1, "later", "a"), idoc("ORDERS05", 5, ""))
	w.apply(orderMapping)
	w.load(idoc("ORDERS05", 5, "<E1EDK01/>"))
	w.get("/rejects/1").says(200, "superseded", "Document 1 has the same key and arrived later")
	w.get("/rejects/2").says(200, "later").lacks("superseded")
	w.get("/rejects/3").says(200, "superseded", "Document 2 has")
	w.get("/find?value=1").says(200, "rejected, superseded slip")
}

func TestReplacingTakesOnlyWhatWasShownAndNoLaterVersion(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(slipMapping)
	w.load(slip(1, "20260131", "a"), slip(2, "20260131", "a"), slip(1, "20260131", "b"), slip(2, "20260131", "b"), slip(2, "20260131", "c"))
	w.replaceWith("3").says(200, "1 document replaced")
	form := url.Values{"mapping": {"slip"}, "reason": {"conflict"}, "path": {"ID"}, "on_conflict": {"replace"}}
	question := w.replay(form).says(200, "Replace 1 stored document?", "Left alone: 1 reject").lacks("Edits in SQL")
	w.load(slip(1, "20260131", "unseen"))
	w.confirm(form, question).says(200, "1 document replaced", "1 left alone")
	w.sql("select note from slip.document order by id", "b\nc")
}

func TestTheQuestionSaysWhichRejectsWouldBeKept(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(slipMapping)
	w.load(slip(1, "20260131", "a"), slip(1, "20260131", "b"), slip(1, "20260131", "c"), slip(1, "20260131", "d"))
	form := url.Values{"mapping": {"slip"}, "reason": {"conflict"}, "path": {"ID"}, "on_conflict": {"replace"}}
	w.replay(form).says(200, "Replace 1 stored document?", "3 rejects will be loaded", "only the last one is kept")
	w.replaceWith("3").says(200, "1 document replaced")
	w.replay(form).says(200, "Nothing would be replaced", "Left alone: 2 rejects").lacks("overwritten", "Replace")
}

func TestAConflictWithoutDifferencesCanBeReplaced(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(slipMapping)
	w.load(slip(1, "20260131", "a"), slip(1, "20260131", "b"))
	w.sql("update slip.document set note = 'b'", "")
	w.get("/rejects").says(200, "has the same values as the stored document 1", "differs from the version that arrived", "Replace…")
	w.sql("delete from slip.document", "")
	w.get("/rejects").says(200, "Replay").lacks("Replace…", "Keep both")
	w.replay(url.Values{"id": {"1"}}).says(200, "1 stored")
}

func TestUnknownTypesAreGroupedAndOpenInTune(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.load(idoc("DELVRY03", 1, ""), idoc("DELVRY03", 2, ""), idoc("INVOIC02", 3, ""), slip(1, "20260131", "a"))
	page := w.get("/rejects").says(200, "DELVRY03 unclaimed 2", "INVOIC02 unclaimed 1", "ERP//0000000000000002", "Open in Tune").lacks("idocdb infer", "0003")
	link, err := url.Parse(page.attribute(`id="tune-group" class="button" href=`))
	w.check(err)
	group := w.get(link.String()).attribute(`name="rejects" value=`)
	w.run(url.Values{"action": {"choose"}, "rejects": {group}}).says(200, "2 rejects that no mapping matched", "delvry03 inferred").lacks("invoic02")
	w.replay(url.Values{"idoc": {"INVOIC02"}, "reason": {"unclaimed"}}).says(200, "1 rejected again")
}

func TestSearchAndListsShowBusinessNumbers(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(orderMapping)
	w.load(idoc("ORDERS05", 1, "<E1EDK01><BELNR>4500018801</BELNR></E1EDK01>"), idoc("INVOIC02", 4500018801, ""),
		idoc("ORDERS05", 2, "<E1EDK01><BELNR>4500018801</BELNR><DATUM>soon</DATUM></E1EDK01>"))
	w.get("/documents").says(200, "4500018801 ERP//0000000000000001 orders")
	page := w.get("/find?value=4500018801").says(200, "3 found")
	if order := `stored orders 4500018801 .*rejected INVOIC02 .*rejected orders ERP//0+2 E1EDK01/BELNR`; !regexp.MustCompile(order).MatchString(page.text()) {
		t.Errorf("no %s in %s", order, page.text())
	}
	w.get("/find?value=45").says(200, "Nothing that could be searched has 45", "1 unclaimed reject of INVOIC02", "orders EDI_DC40/DOCNUM , E1EDK01/BELNR")
	w.get("/types/ORDERS05").says(200, "document IDOC · 3 columns head E1EDK01 · 2 columns", "E1EDK01/BELNR searched belnr text Order number", "E1EDP01/POSEX posex bigint")
	for _, path := range []string{"/", "/overview", "/documents", "/documents/1", "/documents/9", "/rejects", "/types/orders", "/find"} {
		w.get(path).attribute(`<form role="search" action=`)
	}
}

func TestAnEditNamesItsRowAndShowsTheChangedPart(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(orderMapping)
	var items strings.Builder
	for n := range 400 {
		fmt.Fprintf(&items, "<E1EDP01><POSEX>%06d</POSEX><NOTE>%s today</NOTE></E1EDP01>", 10*(n+1), strings.Repeat("ä", 284))
	}
	w.load(idoc("ORDERS05", 1, items.String()))
	w.sql("update orders.item set note = replace(note, 'today', 'never') where posex in (50, 4000); delete from orders.item where posex = 20", "")
	page := w.get("/documents/1").says(200, "E1EDP01/NOTE E1EDP01 item 50 …ää", "ää today", "ää never", "E1EDP01 item 20", "POSEX 000050 50 posex · bigint NOTE edited")
	if marked := strings.Count(page.Body.String(), `id="entry-`); marked != 2 { // the note, and the parent of what is gone
		t.Errorf("%d entries are marked", marked)
	}
	if !strings.Contains(page.Body.String(), `href="/documents/1?from=1001#entry-1201"`) {
		t.Error("no link leads to the last item")
	}
	w.get("/documents/1?from=1001").says(200, "POSEX 004000 4000 posex · bigint NOTE edited")

	name := func(path string) string { return w.get(path).says(200).Header().Get("Content-Disposition") }
	if export := name("/api/documents/1/content"); export == name("/api/documents/1/original") {
		t.Errorf("both are %s", export)
	}
}

func TestAReaderSeesAllAndChangesNothing(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{Token: "operator", ReadToken: "reader"})
	w.apply(slipMapping)
	w.load(slip(1, "20260131", "a"), slip(1, "20260131", "b"), slip(2, "soon", "a"))
	w.token = "operator"
	form := confirmation(w.run(tuneForm("plan slip", tunedSlipMapping)), tunedSlipMapping)

	w.token = "reader"
	for _, path := range []string{
		"/", "/overview", "/documents/1", "/rejects", "/rejects/1?confirm=replace", "/rejects/2", "/find?value=1", "/static/tune.js", "/metrics",
		"/api/documents/1/content", "/api/documents/1/original", "/api/rejects/1/input", "/api/changes",
	} {
		if page := w.get(path).says(200); strings.HasPrefix(path, "/rejects") {
			page.lacks("Replay", "Replace", "Keep both")
		}
	}
	w.run(tuneForm("accept-all", slipMapping), slip(1, "20260131", "a")).says(200, "Clean", "Download").lacks("Apply")
	w.run(form).says(403, "may only look and download")
	w.run(tuneForm("plan slip", tunedSlipMapping)).says(403)
	for _, path := range []string{"/rejects/replay", "/api/rejects/replay", "/api/rejects/1/replay", "/inbound"} {
		w.post(path, url.Values{"id": {"1"}, "on_conflict": {"replace"}, "confirmed": {"yes"}}).says(403, "may only look and download")
	}
	w.sql("select note, (select count(*) from idocdb.rejects), (select count(*) from idocdb.mappings) from slip.document", "a|2|1")
}

func TestABrowserGetsPagesForErrorsAndMayFollowLinks(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{Token: "operator"})
	browse := func(method, path string, headers ...string) response {
		answer := w.request(method, path, nil, append([]string{"Accept", "text/html,*/*;q=0.8"}, headers...)...)
		if kind := answer.Header().Get("Content-Type"); !strings.HasPrefix(kind, "text/html") {
			t.Errorf("%s is %s", path, kind)
		}
		return answer
	}
	w.token = "wrong"
	if browse(http.MethodGet, "/").says(401, "The token is missing or wrong").Header().Get("WWW-Authenticate") == "" {
		t.Error("it does not ask again")
	}
	w.request(http.MethodGet, "/api/status", nil, "Accept", "text/html, image/gif, image/jpeg, */*").says(401, `{"error"`)

	w.token = "operator"
	link := func(destination string) []string {
		return []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Mode", "navigate", "Sec-Fetch-Dest", destination}
	}
	browse(http.MethodGet, "/rejects", link("document")...).says(200)
	browse(http.MethodGet, "/rejects", link("iframe")...).says(403, "may only link")
	browse(http.MethodPost, "/rejects/replay", link("document")...).says(403, "may only link")
	browse(http.MethodGet, "/nowhere").says(404, "not found")
	w.store.Close()
	browse(http.MethodGet, "/api/documents/1/content").says(503, "the database or the disk is unavailable")
}

func TestAConflictNamesAForeignElementAndAnotherNamespace(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply("{name: slip, document: /Slip, namespace_aware: true, key: [ID], elements: {ID: text}}")
	const text = `<Slip xmlns="urn:%s" xmlns:x="urn:x"><x:ID>%[1]s</x:ID><ID>1</ID></Slip>`
	w.load(fmt.Sprintf(text, "v1"), fmt.Sprintf(text, "v2"))
	w.get("/rejects").says(200, "(document) namespace urn:v 1 urn:v 2", "x:ID v 1 v 2")
	w.get("/documents/1").says(200, "x:ID v1 unmapped")
}

func TestTheOutlineShowsDefaultsAndWholeTexts(t *testing.T) {
	t.Parallel()
	w := startSite(t, server.Config{})
	w.apply(`{name: book, document: /Book, elements: {"@lang": {default: klingon}, Title: text}}`)
	w.load("<Book><Title>A <b>big</b> <i>red</i> book</Title></Book>")
	w.get("/documents/1").says(http.StatusOK, "@lang", "klingon", "A big red book").lacks("unmapped")
}

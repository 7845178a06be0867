package workbench_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"example.com/idocdb/server"
)

func TestBrowserGoesFromDroppedFilesToAnAppliedMapping(t *testing.T) {
	inBothBrowsers(t, goesFromDroppedFilesToAnAppliedMapping)
}

func goesFromDroppedFilesToAnAppliedMapping(b browserTab) {
	b.open("/")
	b.drop(map[string]string{"a.xml": slip(1, "20260131", "a"), "b.xml": slip(2, "20260201", "b")})
	b.await("#verdict", "Clean")
	b.await(".draft summary", "inferred")

	b.drop(map[string]string{"slip.yaml": slipMapping})
	b.await("#verdict", "2 findings")
	b.await("#comparison .inbound mark", "0000")
	b.click("#findings li:nth-child(2) button")
	b.await("#finding h2", "PRICE")
	b.click("#accept")
	b.await("#verdict", "1 finding")

	b.fill("#format", "leading_zeros(4)")
	b.await("#preview", "writes 2 of 2 distinct texts differently")
	b.fill("#format", "leading_zeros(6)")
	b.await("#preview", "fits every text")
	b.press("\r")
	b.await("#verdict", "Clean")
	b.await("#mapping-slip", "ITEM: leading_zeros(6)")

	b.click("#apply-slip")
	b.await("#plan", "create the schema slip")
	b.sql("select count(*) from idocdb.mappings", "0")
	b.click("#confirm")
	b.await("#plan", "Applied")
	b.sql("select source ~ 'ITEM: leading_zeros' and source !~ '\\r', (select count(*) from idocdb.messages) from idocdb.mappings", "t|0")
}

func TestBrowserTunesFromARejectAndReplaysIt(t *testing.T) {
	b := inChromium(t)
	b.apply(slipMapping)
	b.load(slip(1, "2026-01-31", "a"))
	b.open("/overview")
	b.click("a.bad")
	b.await(".offending mark", "2026-01-31")
	b.click(".reject button")
	b.await("#replayed", "1 rejected again")

	b.click("#tune-group")
	b.await("#finding h2", "DAY")
	b.click("#accept-all")
	b.await("#verdict", "Clean")
	b.click("#apply-slip")
	b.await("#plan", "document.day")
	b.click("#confirm")
	b.await("#plan", "Applied")
	b.click(`#plan a`)
	b.await(".reject", "slip.xml")
	b.click("#replay-group")
	b.await("#replayed", "1 stored")
	b.await(".empty", "Nothing is rejected")
	b.sql("select day from slip.document", "2026-01-31")
}

func TestBrowserShowsMarkupAsText(t *testing.T) {
	const markup = `</textarea>"><img/src=x/onerror=alert(1)><b>bold</b>`
	b := inChromium(t)
	showsText := func(selector string) {
		t.Helper()
		b.await(selector, markup)
		b.await("main:not(:has(img))", "")
	}
	b.apply(slipMapping)
	rejected := strings.Replace(slip(2, "DAY?", "a"), "DAY?", "<![CDATA["+markup+"]]>", 1)
	b.load(slip(1, "20260131", markup), rejected)

	b.open("/documents/1")
	showsText("#outline")
	b.click("#outline button")
	b.await("#outline tr[hidden]", "ID")
	b.open("/rejects")
	showsText(".offending")
	b.open("/")
	b.drop(map[string]string{markup + ".xml": rejected, "slip.yaml": "# " + markup + "\n" + slipMapping})
	for _, selector := range []string{"#chips", ".facts", "#preview", ".offending", "#mapping-slip"} {
		showsText(selector)
	}
}

// tunedSlipMapping gives a slip back as it is.
var tunedSlipMapping = strings.NewReplacer("integer", "ITEM_NO", "decimal", `decimal(scale=2, sign="trailing")`).Replace(slipMapping)

func TestBrowserAsksBeforeItDiscardsWork(t *testing.T) {
	inBothBrowsers(t, func(b browserTab) {
		b.open("/")
		b.drop(map[string]string{"a.xml": slip(1, "20260131", "a"), "my slip.yaml": "name: [\n"})
		b.await(".draft[open]", "has a mistake")
		b.drop(map[string]string{"my slip.yaml": tunedSlipMapping})
		b.await("#verdict", "Clean")
		b.await("#bench:not(:has(.draft + .draft))", "")

		b.edit("NOTE: text", "NOTE: trim")
		b.await("#verdict", "Out of date")
		b.asked("Replace the mapping slip", false, func() { b.drop(map[string]string{"other.yaml": slipMapping}) })
		b.await("#verdict", "Clean")
		b.await("#mapping-slip", "NOTE: trim")
		b.asked("beforeunload", false, func() { b.click(`a[href="/overview"]`) })
		b.await("#mapping-slip", "NOTE: trim")
		b.asked("Replace the mapping slip", true, func() { b.drop(map[string]string{"other.yaml": slipMapping}) })
		b.await("#verdict", "2 findings")

		b.asked("Replace the sample a.xml", false, func() { b.drop(map[string]string{"a.xml": slip(1, "20260131", "b")}) })
		b.await("#conflicts", "a (2).xml:1")
		b.asked("Replace the sample a.xml", true, func() { b.drop(map[string]string{"a.xml": slip(2, "20260131", "b")}) })
		b.await("#bench:not(:has(#conflicts))", "2 documents")

		b.click(`a[href="/overview"]`) // nothing is unsaved
		b.await("h1", "no mapping yet")
	})
}

func TestBrowserKeepsATypedFormatAndTunesAnyField(t *testing.T) {
	b := inChromium(t)
	b.open("/")
	b.drop(map[string]string{"a.xml": slip(1, "20260131", "7"), "b.xml": slip(2, "20260201", "8"), "slip.yaml": slipMapping})
	b.fill("#format", "substring(5)")
	b.await("#preview", "cuts 4 of 4 values; they cannot be restored")
	b.pressWithControl("\r")
	b.await("#format", "substring(5)")
	b.evaluate(`{ const e = document.getElementById("example"); e.value = 1; String(e.dispatchEvent(new Event("change", {bubbles: true}))) }`)
	b.await("#format", "substring(5)")

	b.fill("#field-filter", "note")
	b.click("#field-list tr:not([hidden]) button")
	b.await("#finding h2", "NOTE")
	b.fill("#format", "integer\r")
	b.await("#field-list [aria-current]", "bigint")
	b.await("#mapping-slip", "NOTE: integer")
	b.click("#findings button")
	b.await("#format", "substring(5)")
	b.await("#preview", "cuts 4 of 4 values")
}

func TestBrowserAppliesAMappingUnderItsNewName(t *testing.T) {
	b := inChromium(t)
	b.open("/")
	b.drop(map[string]string{"a.xml": slip(1, "20260131", "a"), "x.yaml": "- broken\n"})
	const downloaded = `{
		let name;
		document.createElement = () => ({ click() { name = this.download } });
		document.querySelector(".draft[open] [data-download]").click();
		delete document.createElement;
		name;
	}`
	b.await(".draft[open]", "has a mistake")
	if name := b.evaluate(downloaded); name != "x.yaml" {
		t.Errorf("it downloads as %s", name)
	}
	b.drop(map[string]string{"x.yaml": tunedSlipMapping})
	b.await("#verdict", "Clean")
	b.edit("name: slip", "name: ticket")
	if name := b.evaluate(downloaded); name != "ticket.yaml" {
		t.Errorf("it downloads as %s", name)
	}
	b.click("#apply-slip")
	b.await("#plan", "create the schema ticket")
	b.click("#confirm")
	b.await("#plan", "Applied")
}

func TestBrowserSaysWhatAnApplyWaitsFor(t *testing.T) {
	b := inChromium(t)
	b.apply(slipMapping)
	release := b.hold("set application_name = 'monthly report'; select from slip.line")
	b.open("/")
	b.drop(map[string]string{"slip.yaml": tunedSlipMapping})
	start := func() {
		b.click("#apply-slip")
		b.click("#confirm")
		b.await("#plan", "monthly report")
	}
	start()
	b.click("#cancel-plan")
	b.await("#bench:not(:has(#plan))", "differs from stored")
	b.sql("select max(version) from idocdb.mappings", "1")
	start()
	release()
	b.await("#plan", "Applied")
}

func TestBrowserHasNoVerdictForSamplesWhoseRunWasCancelled(t *testing.T) {
	b := inChromium(t)
	b.open("/")
	b.drop(map[string]string{"a.xml": slip(1, "20260131", "a")})
	b.click("#apply-slip")
	b.await("#plan", "create the schema slip")
	release := b.hold("lock idocdb.mappings")
	b.drop(map[string]string{"b.xml": "<Bill><ID>1</ID></Bill>"})
	b.evaluate(`String(document.querySelector("#busy button").click())`)
	release()
	b.await("#verdict", "Out of date")
	b.click("#retry")
	b.await("#verdict", "Clean")
	b.await("#mapping-bill", "")
}

func TestBrowserReplaysOnceForADoubleClick(t *testing.T) {
	b := inChromium(t)
	b.apply(slipMapping)
	b.load(slip(1, "soon", "a"))
	b.apply(strings.Replace(slipMapping, "DAY: date", "DAY: text", 1))
	b.open("/rejects")
	b.await("#replay-group", "")
	release := b.hold("lock slip.document") // so that the first click is still on its way
	b.evaluate(`{ const button = document.getElementById("replay-group"); button.click(); setTimeout(() => button.click(), 100); "" }`)
	time.Sleep(300 * time.Millisecond)
	release()
	b.await("#replayed", "1 stored")
	b.get("/metrics").says(200, `route="POST /rejects/replay",status="303"} 1`)
}

func TestBrowserFindsAConflictAndAsksBeforeReplacing(t *testing.T) {
	b := inChromium(t)
	b.apply(slipMapping)
	b.load(slip(77, "20260131", "first"), slip(77, "20260131", "second"))
	b.sql("update slip.line set price = 1 where item = 20", "")
	b.open("/overview")
	b.fill("#find", "0077\r")
	b.click(`.listing a[href="/rejects/1"]`)
	b.await(".differences", "second")
	b.click(`.reject [value="replace"]`)
	b.await("#replacement", "Edits in SQL are lost in 1 document")
	b.press("\r")
	b.sql("select note from slip.document", "first")
	b.click("#confirm-replace")
	b.await("#replayed", "1 document replaced")
	b.sql("select note from slip.document", "second")
	b.click("#replayed a")
	b.await("#outline", "second")
}

func TestBrowserAsksBeforeItSettlesAConflict(t *testing.T) {
	b := inChromium(t)
	b.apply(slipMapping)
	b.load(slip(1, "20260131", "first"), slip(1, "20260131", "second"), slip(1, "20260131", "third"))
	b.open("/rejects/1")
	b.asked("drop this reject", false, func() { b.click(`.reject [value="skip"]`) })
	b.asked("drop this reject", true, func() { b.click(`.reject [value="skip"]`) })
	b.await("#replayed", "1 reject dropped")
	b.asked("Totals will count both", true, func() { b.click(`.reject [value="keep"]`) })
	b.await("#replayed", "1 stored")
	b.sql("select note from slip.document order by _doc", "first\nthird")
}

func TestBrowserDoesNotIgnoreATypedFormat(t *testing.T) {
	b := inChromium(t)
	b.open("/")
	b.drop(map[string]string{"a.xml": slip(1, "20260131", "a"), "slip.yaml": slipMapping})
	b.await("#preview", "differently") // the format of the mapping, and not the proposal
	b.click("#try")
	b.await("#preview", "fits every text")
	b.asked("not used it", false, func() { b.click("#apply-slip") })
	b.asked("not used it", false, func() { b.click("[data-download]") })
	if b.evaluate(`String(dispatchEvent(new Event("beforeunload", {cancelable: true})))`) != "false" {
		t.Error("leaving the page would lose the format")
	}

	b.fill("#format", "leading_zeros(4)")
	b.press("\r")
	b.await("#done", "leading_zeros(4)")
	b.await("#preview", "differently")
	b.click("#apply-slip")
	b.await("#plan", "create the schema slip")
	b.fill("#format", "leading_zeros(6)")
	b.asked("Line/ITEM: leading_zeros(6)", true, func() { b.click("#confirm") })
	b.await("#plan", "Applied")
}

func TestBrowserScrollsNoPageSidewaysOnAPhone(t *testing.T) {
	b := inChromium(t)
	b.check(b.browser.(chromium).do(chromedp.EmulateViewport(390, 800)))
	const key = "ERPCLNT100/100/0000000000004711"
	withKey := func(day, note string) string { return strings.Replace(slip(1, day, note), "<ID>1<", "<ID>"+key+"<", 1) }
	long := strings.Repeat("w", 300)
	b.apply(slipMapping)
	b.load(withKey("20260131", long), withKey("20260131", "other"), withKey(long, "a"))
	b.sql("update slip.document set note = note || 'x'; update idocdb.messages set name = repeat('n', 200)", "")
	for _, path := range []string{
		"/", "/?type=slip", "/?type=slip&field=NOTE", "/overview", "/types/slip", "/documents", "/documents/1", "/rejects", "/rejects/2",
		"/rejects/1?confirm=replace", "/find?value=" + key, "/find?value=" + long, "/nowhere",
	} {
		if b.open(path); path == "/" {
			b.drop(map[string]string{long[:80] + ".xml": withKey("20260131", "a")})
		}
		b.await("main", "")
		problems := b.evaluate(fmt.Sprintf(`[
			...[...document.querySelectorAll("body *:not(textarea, .unseen, .unseen *, .skip, svg *)")].filter((e) => !e.closest(".row") && e.getBoundingClientRect().right > 390.5),
			...[...document.querySelectorAll("a code")].filter((e) => e.textContent === %q && e.getClientRects().length > 1),
		].slice(0, 3).map((e) => e.outerHTML.slice(0, 100)).join("\n") + (document.documentElement.scrollWidth > 390 ? "it scrolls" : "")`, key))
		if problems != "" {
			t.Errorf("%.40s: %s", path, problems)
		}
	}
}

func TestBrowserWorksThroughAProxyWithHTTPS(t *testing.T) {
	b := startTab(t, launchChromium, server.Config{Token: "sesame"})
	service, err := url.Parse(b.url)
	b.check(err)
	proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(service) }})
	t.Cleanup(proxy.Close)
	ticket := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<html><a href="%s/find?value=1">see the slip</a>`, proxy.URL)
	}))
	t.Cleanup(ticket.Close)

	b.check(b.browser.navigate(strings.Replace(proxy.URL, "//", "//anyone:sesame@", 1) + "/overview")) // the browser remembers the token
	b.url = proxy.URL
	goesFromDroppedFilesToAnAppliedMapping(b)
	b.load(slip(1, "20260131", "a"), slip(2, "soon", "a"))
	b.open("/rejects")
	b.click("#replay-group")
	b.await("#replayed", "1 rejected again")

	b.check(b.browser.navigate(strings.Replace(ticket.URL, "127.0.0.1", "localhost", 1)))
	b.click("a")
	b.await(".listing", "stored")
}

func TestBrowserLosesNoDraftToAnotherOfItsName(t *testing.T) {
	b := inChromium(t)
	b.open("/")
	b.drop(map[string]string{"a.xml": slip(1, "20260131", "a"), "b.xml": "<Ticket><ID>1</ID></Ticket>"})
	b.await("#verdict", "Clean")
	b.edit("name: slip", "name: ticket")
	b.click("#run")
	b.await(`.draft[open][data-name="slip"]`, "another mapping here has the name ticket too")
	b.drop(map[string]string{"c.xml": "<Memo><ID>1</ID></Memo>"})
	b.await(`.draft[data-name="memo"]`, "inferred")
	b.await(`.draft[data-name="ticket"]`, "inferred")
	b.edit("name: ticket", "name: slip")
	b.click("#run")
	b.await("#verdict", "Clean")
	b.await(".grades", "3 documents")
}

func TestBrowserKeepsEveryDroppedMapping(t *testing.T) {
	b := inChromium(t)
	b.open("/")
	b.drop(map[string]string{"a.xml": slip(1, "20260131", "a"), "slip.yaml": tunedSlipMapping, "other.yaml": slipMapping})
	b.await(`.draft[open][data-name="other"]`, "another mapping here has the name slip too")
	b.drop(map[string]string{"x.yaml": "- broken\n"})
	b.await(`.draft[data-name="x"]`, "has a mistake")
	b.drop(map[string]string{"other.yaml": "{name: memo, document: /Memo, elements: {ID: text}}"})
	b.await(`#bench:not(:has([data-name="other"])) [data-name="memo"]`, "not applied")
	b.await(`.draft[data-name="x"]`, "has a mistake")
	b.asked("Discard this text of x", true, func() { b.click(`[value="discard x"]`) })
	b.await("#verdict", "Clean")
}

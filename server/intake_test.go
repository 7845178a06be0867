package server_test

import (
	"encoding/xml"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"testing/iotest"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/testtools/packed"
	"example.com/idocdb/record"
	"example.com/idocdb/server"
	"example.com/idocdb/store"
)

func chunked(text string) io.Reader { return iotest.HalfReader(strings.NewReader(text)) }

func TestIntakeStatuses(t *testing.T) {
	s := runService(t, server.Config{})
	s.post(memos(memo(1, "one"))).is(200, `"stored":1,`, `{"status":"stored","id":1,"replaced":false,"mapping":"memo","key":"0000000000000001","line":1}`)
	s.post(memos(memo(1, "one")), "Content-Type", "application/x-sap.idoc").is(200, `{"status":"duplicate","id":1,`)
	s.post(memos(memo(2, "two"), undatedMemo(3))).is(422, `"received":2,"stored":1,"duplicates":0,"rejected":1`, `"path":"E1MEMO/DAY","value":"someday"`)
	s.post(memos(memo(1, "other"))).is(422, `"reason":"conflict"`)
	s.post("<stranger/>").is(422, `"reason":"unclaimed"`)
	s.post("<MEMO01>"+memo(4, "cut off")).is(400, `"reason":"malformed"`)
	s.post("").is(400)
	s.sql("select words from memo.e1memo order by _doc", "one\ntwo")
	s.sql("select reason from idocdb.rejects order by id", "invalid\nconflict\nunclaimed\nmalformed\nmalformed")
	s.get("/inbound").is(405)
}

func TestIntakeChunkedAndGzip(t *testing.T) {
	s := runService(t, server.Config{})
	first, second := memos(memo(1, "chunked")), memos(memo(2, "zipped"))
	s.request("POST", "/inbound", chunked(first)).is(200)
	s.request("POST", "/inbound", chunked(packed.Gzip(second)), "Content-Encoding", "gzip").is(200)
	s.get("/api/documents/1/original").equals(first)
	s.get("/api/documents/2/original").equals(second)

	damaged := packed.Gzip(memos(memo(3, "damaged")))
	damaged = damaged[:len(damaged)-4]
	s.post(damaged, "Content-Encoding", "gzip").is(400)
	s.get("/api/rejects/1/input").equals(damaged)
	s.post(first, "Content-Encoding", "br").is(415)
	s.sql("select count(*) from memo.document", "2")
}

func TestIntakeLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it uses large inputs")
	}
	const limit = 1 << 20
	s := runService(t, server.Config{MaxBody: limit})
	largest := memos(memo(1, "padded"))
	largest += strings.Repeat(" ", limit-len(largest))
	s.post(largest+" ").is(413, "limit of 1 MiB")
	s.request("POST", "/inbound", chunked(largest+" ")).is(413)
	s.post(packed.Gzip(largest+" "), "Content-Encoding", "gzip").is(413)
	s.sql("select count(*) from idocdb.messages", "0")
	s.post(largest).is(200, `"stored":1`)
	s.post(packed.Gzip(largest), "Content-Type", "application/gzip").is(200, `"duplicates":1`)
	s.post(packed.Gzip(largest+" "), "Content-Type", "application/gzip").is(400, `"file":"posted.gz"`, "raise --max-body")
	s.post(packed.Gzip(largest), "Content-Encoding", "gzip").is(200, `"duplicates":1`)
}

// Text has no end of its own, so half of it would load well.
func TestIncompleteRequestStoresNothing(t *testing.T) {
	s := runService(t, server.Config{})
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	s.check(err)
	defer conn.Close()
	fmt.Fprint(conn, "POST /inbound HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\nday one\n")
	s.check(conn.(*net.TCPConn).CloseWrite())
	if answer, _ := io.ReadAll(conn); !strings.HasPrefix(string(answer), "HTTP/1.1 400") {
		t.Errorf("got %s", answer)
	}
	s.sql("select count(*) from idocdb.messages", "0")
}

func TestIntakeCharsets(t *testing.T) {
	s := runService(t, server.Config{})
	overridden := `<?xml version="1.0" encoding="UTF-8"?>` + memos(memo(1, "Gr\xfc\xdfe"))
	s.post(overridden, "Content-Type", `text/xml; Charset="ISO-8859-1"`).is(200)
	s.post(`<?xml version="1.0" encoding="windows-1252"?>` + memos(memo(2, "5 \x80"))).is(200)
	s.post(memos(memo(3, "\xfc")), "Content-Type", "text/xml; charset=utf-8").is(400)
	s.post(memos(memo(4, "plain")), "Content-Type", "text/xml; charset=runic").is(400, "runic")
	s.sql("select words from memo.e1memo order by _doc", "Grüße\n5 €")
	s.get("/api/documents/1/content").equals(overridden)
}

func TestIntakeRejectsUTF8ThatComesWithAnotherCharset(t *testing.T) {
	s := runService(t, server.Config{})
	const declared = `<?xml version="1.0" encoding="utf-8"?>`
	for i, name := range []string{"ISO-8859-1", "windows-1252", "KOI8-R", "US-ASCII", "Shift_JIS"} {
		s.post(declared+memos(memo(i+1, "Grüße")), "Content-Type", "text/xml; charset="+name).
			is(400, "it is valid UTF-8, but came with the charset "+name)
	}
	s.request("POST", "/api/rejects/replay", nil).is(200, `"stored":0,`)
	_, err := inbound.Replay(t.Context(), s.store, store.RejectFilter{IDs: []int64{1}}, "UTF-8", inbound.Options{})
	s.check(err)

	const latin1 = "text/xml; charset=ISO-8859-1"
	s.post(declared+memos(memo(6, "ASCII")), "Content-Type", latin1).is(200)
	s.post("\uFEFF"+declared+memos(memo(7, "a mark décides")), "Content-Type", latin1).is(200)
	s.post(memos(memo(8, "undeclared \xc3\xa9")), "Content-Type", latin1).is(200)
	s.post(declared+memos(memo(9, "\xc3\xa9 and \xe9")), "Content-Type", latin1).is(200)
	s.sql("select words from memo.e1memo order by _doc", "Grüße\nASCII\na mark décides\nundeclared Ã©\nÃ© and é")
}

func TestIntakeFlatAndText(t *testing.T) {
	s := runService(t, server.Config{})
	s.post(flatMemo(1, "flat")+flatMemo(2, "too"), "Content-Type", "text/plain").is(200, `"stored":2`)
	s.post("day one\n  went on\nday two\n", "Content-Type", "text/plain").is(200, `"stored":2`)
	s.sql("select day, words from memo.e1memo order by _doc", "2026-01-31|flat\n2026-01-31|too")
	s.get("/api/documents/3/content").equals("day one\n  went on\n")
}

func TestIntakeSaysWhatItReplacedAndWhatIsDoubtful(t *testing.T) {
	s := prepareService(t)
	s.check(s.store.Register(t.Context(), s.parse("{name: sale, document: //Sale, elements: {Amount: decimal}}")))
	s.start(server.Config{Load: inbound.Options{OnConflict: record.ConflictReplace}})
	s.post(memos(memo(1, "first"))).is(200, `"replaced":0`)
	s.post(memos(memo(1, "second"))).is(200, `"stored":1`, `"replaced":1`, `"replaced":true`)
	s.post(memos(memo(1, "first"))+"\n").is(422, "earlier version")

	const nine, five = "\n<Sale><Amount>9.99</Amount></Sale>", "\n<Sale><Amount>5</Amount></Sale>"
	s.post("<Sales>" + nine + "</Sales>").is(200)
	s.post("<Sales>"+five+nine+"</Sales>").is(200, `"doubtful_duplicates":[{"file":"posted.xml","line":3,`)
	s.post("<Refunds>" + nine + "</Refunds>").is(200)
	for _, words := range []string{"replaced=1", "doubtful=1 at=posted.xml:3", "equal_elsewhere=1", "has no key"} {
		if strings.Count(s.log.String(), words) != 1 {
			t.Errorf("the log does not say %q once:\n%s", words, &s.log)
		}
	}
}

func TestMessageOfSeveralCommits(t *testing.T) {
	s := runService(t, server.Config{})
	var idocs []string
	for n := 1; n <= 1600; n++ {
		idocs = append(idocs, memo(n, "many"))
	}
	idocs[700] = undatedMemo(701)
	var receipt struct {
		Documents []struct{ Status, Key string }
	}
	s.post(memos(idocs...)).is(422, `"received":1600,"stored":1599`).decode(&receipt)
	if d := receipt.Documents; len(d) != 1600 || d[700].Status != "rejected" || d[1599].Key != "0000000000001600" {
		t.Errorf("the receipt has %d documents, or not in order", len(d))
	}
}

const (
	soap11 = "http://schemas.xmlsoap.org/soap/envelope/"
	soap12 = "http://www.w3.org/2003/05/soap-envelope"
)

func inSOAP(namespace string, idocs ...string) string {
	return `<e:Envelope xmlns:e="` + namespace + `"><e:Header/><e:Body><MEMO01 xmlns="urn:sap-com:document:sap:idoc:soap:messages">` +
		strings.Join(idocs, "") + "</MEMO01></e:Body></e:Envelope>"
}

func TestSOAPReply(t *testing.T) {
	s := runService(t, server.Config{})
	want := xml.Header + `<soap:Envelope xmlns:soap="` + soap11 + `"><soap:Body><MEMO01Response xmlns="urn:sap-com:document:sap:idoc:soap:messages">` +
		"<IdocAssign><TransferId>0000000000000071</TransferId><DbId>0000000000000001</DbId></IdocAssign>" +
		"<IdocAssign><TransferId>0000000000000072</TransferId><DbId>0000000000000002</DbId></IdocAssign>" +
		"</MEMO01Response></soap:Body></soap:Envelope>\n"
	for range 2 { // duplicates get the same numbers
		s.post(inSOAP(soap11, memo(71, "a"), memo(72, "b"))).equals(want)
	}
	if got := s.post(inSOAP(soap12, memo(73, "c"))).is(200, soap12).header.Get("Content-Type"); got != "application/soap+xml; charset=utf-8" {
		t.Errorf("Content-Type is %s", got)
	}
}

func TestSOAPFaults(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it waits for a database that is unavailable")
	}
	s := runService(t, server.Config{})
	faults := []reply{
		s.post(inSOAP(soap11, memo(1, "good"), datedMemo(2, "&lt;&amp;", "bad"))).is(500, "<faultcode>soap:Client</faultcode>", "1 of 2 rejected", "<detail/>"),
		s.post(inSOAP(soap12, undatedMemo(3))).is(400, "<soap:Value>soap:Sender</soap:Value>"),
		s.post(inSOAP(soap11, "<IDOC>")).is(500, "<soap:Fault>"),
		s.post(inSOAP(soap11, memo(5, "runes")), "Content-Type", "text/xml; charset=runic").is(500, "<soap:Fault>"),
	}
	s.sql("select words from memo.e1memo", "good")
	s.closeDatabase()
	faults = append(faults,
		s.post(inSOAP(soap11, memo(4, "away"))).is(503, "<faultcode>soap:Server</faultcode>"),
		s.post(inSOAP(soap12, memo(4, "away"))).is(503, "<soap:Value>soap:Receiver</soap:Value>"))
	for _, fault := range faults {
		if err := xml.Unmarshal([]byte(fault.body), new(struct{})); err != nil || strings.Contains(fault.body, "IdocAssign") {
			t.Errorf("%v: %s", err, fault.body)
		}
	}
}

func TestSOAPHeadersThatMustBeUnderstood(t *testing.T) {
	s := runService(t, server.Config{})
	const unknown = `<x:Lock xmlns:x="urn:other" `
	stored := 0
	for _, c := range []struct {
		name, version, header string
		refused               bool
	}{
		{"mandatory", soap11, unknown + `e:mustUnderstand="1"/>`, true},
		{"mandatory in 1.2", soap12, unknown + `e:mustUnderstand=" true "/>`, true},
		{"after another block", soap11, `<a><b/></a>` + unknown + `e:mustUnderstand="1"/>`, true},
		{"with a prefix of its own", soap11, unknown + `xmlns:s="` + soap11 + `" s:mustUnderstand="1"/>`, true},
		{"for the next actor", soap11, unknown + `e:mustUnderstand="1" e:actor="http://schemas.xmlsoap.org/soap/actor/next"/>`, true},
		{"for the final receiver", soap12, unknown + `e:mustUnderstand="1" e:role="` + soap12 + `/role/ultimateReceiver"/>`, true},
		{"only like SAP's", soap11, `<Lock xmlns="http://sap.com.example/" e:mustUnderstand="1"/>`, true},
		{"optional", soap11, unknown + `e:mustUnderstand="0"/>`, false},
		{"for another actor", soap11, unknown + `e:mustUnderstand="1" e:actor="urn:gateway"/>`, false},
		{"for no role", soap12, unknown + `e:mustUnderstand="true" e:role="` + soap12 + `/role/none"/>`, false},
		{"another attribute of that name", soap11, unknown + `mustUnderstand="1" x:mustUnderstand="1"/>`, false},
		{"inside a block", soap11, `<a>` + unknown + `e:mustUnderstand="1"/></a>`, false},
		{"SAP's message id", soap11, `<messageId xmlns="http://www.sap.com/webas/640/soap/features/messageId/" e:mustUnderstand="1"/>`, false},
		{"SAP's integration engine", soap11, `<Main xmlns="http://sap.com/xi/XI/Message/30" e:mustUnderstand="1"/>`, false},
		{"addressing", soap12, `<Action xmlns="http://www.w3.org/2005/08/addressing" e:mustUnderstand="1"/>`, false},
	} {
		answer := s.post(strings.Replace(inSOAP(c.version, memo(stored+1, "a")), "<e:Header/>", "<e:Header>"+c.header+"</e:Header>", 1))
		switch refused := answer.status == 500; {
		case refused != c.refused:
			t.Errorf("%s: status %d", c.name, answer.status)
		case !refused:
			answer.is(200, "IdocAssign")
			stored++
		case c.version == soap11:
			answer.is(500, "<faultcode>soap:MustUnderstand</faultcode>", "}Lock is not understood")
		default:
			answer.is(500, "<soap:Value>soap:MustUnderstand</soap:Value>", `<soap:NotUnderstood qname="Lock" xmlns="urn:other"/>`)
		}
	}
	s.sql("select count(*) from idocdb.messages", fmt.Sprint(stored))
}

func TestIntakeOfSeveralMessages(t *testing.T) {
	s := runService(t, server.Config{})
	const declaration = `<?xml version="1.0"?>`
	inSOAP := `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body><M>` + memo(1, "packed") + "</M></s:Body></s:Envelope>"
	s.post(packed.Gzip(inSOAP), "Content-Type", "application/gzip").is(200, `"stored":1`)
	s.post(memos(memo(2, "whole"))+declaration+"<cut").is(422, `"stored":1`, `"rejected":1`)
}

func TestHintsForClientsNameNoFlags(t *testing.T) {
	s := runService(t, server.Config{})
	s.post(memos(memo(1, "one"))).is(200)
	for i, c := range []struct {
		message, hint string
		status        int
	}{
		{"<stranger/>", "the service needs a mapping for it", 422},
		{memos(memo(1, "other")), "on_conflict=keep", 422},
		{memos(memo(2, "S\xfcd")), "the charset of Content-Type", 400},
	} {
		s.post(c.message).is(c.status, c.hint)
		s.get(fmt.Sprint("/api/rejects/", i+1)).is(200, c.hint)
		s.get("/api/rejects").is(200, c.hint)
	}
	const inSOAP = `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body><stranger/></s:Body></s:Envelope>`
	s.post(inSOAP).is(500, "the service needs a mapping for it")
}

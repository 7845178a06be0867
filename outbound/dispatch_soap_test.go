package outbound_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/outbound"
)

var (
	inSOAP    = outbound.DispatchOptions{SOAP: true}
	messageID = regexp.MustCompile(`urn:sap\.com:msgid=[0-9A-F]{32}`)
)

func TestDispatchInSOAP(t *testing.T) {
	db, r := newSlips(t, 1), newReceiver(t, func(w http.ResponseWriter, request *http.Request) {
		if h := request.Header; h.Get("SOAPAction") != `""` || h.Get("Content-Type") != "application/x-sap.idoc" {
			t.Errorf("headers: %v", h)
		}
		answering(200, "<Envelope><Body><R><IdocAssign><DbId>987</DbId></IdocAssign></R></Body></Envelope>")(w, request)
	})
	db.dispatch(r.target(), inSOAP, dispatchCounts{sent: 1})
	id := db.query("select upper(replace(message_id::text, '-', '')) from idocdb.outbox where remote_id = '987'")
	r.got(`<?xml version="1.0" encoding="UTF-8"?>` + "\n" + `<soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/"><soap:Body>` +
		`<SLIP01 xmlns="urn:sap-com:document:sap:idoc:soap:messages">` +
		strings.Replace(slip(1, 5), "</EDI_DC40>", "<ARCKEY>urn:sap.com:msgid="+id+"</ARCKEY></EDI_DC40>", 1) +
		"</SLIP01></soap:Body></soap:Envelope>\n")
	db.dispatch(r.target(), inSOAP, dispatchCounts{unchanged: 1})
}

func TestMessageIDFollowsTheBytes(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 1), newReceiver(t, answering(503, ""), answering(503, ""), answering(400, ""), answering(500, ""))
	db.dispatch(r.target(), outbound.DispatchOptions{SOAP: true, Attempts: 2}, dispatchCounts{pending: 1})
	db.dispatch(r.target(), inSOAP, dispatchCounts{failed: 1})
	db.dispatch(r.target(), inSOAP, dispatchCounts{unknown: 1})
	db.dispatch(r.target(), outbound.DispatchOptions{SOAP: true, Resend: true}, dispatchCounts{sent: 1})
	for _, count := range []string{"6", "5"} {
		db.query("update slip.e1line set count = " + count)
		db.dispatch(r.target(), inSOAP, dispatchCounts{sent: 1})
	}
	var got []rune
	letters := map[string]rune{}
	for _, body := range r.take() {
		id := messageID.FindString(body)
		if letters[id] == 0 {
			letters[id] = 'a' + rune(len(letters))
		}
		got = append(got, letters[id])
	}
	if string(got) != "aaaaabc" {
		t.Errorf("the ids go %c", got)
	}
}

func TestWhereTheMessageIDGoes(t *testing.T) {
	pgtest.Thorough(t)
	const id = "<ARCKEY>ID</ARCKEY>"
	for name, c := range map[string]struct{ fields, idoc, want string }{
		"before SERIAL": {"", "<IDOC><EDI_DC40>\n <DOCNUM>1</DOCNUM>\n <SERIAL>2</SERIAL></EDI_DC40></IDOC>", "</DOCNUM>\n " + id + "\n <SERIAL>"},
		"unmapped":      {"", "<IDOC><EDI_DC40><ARCKEY>theirs</ARCKEY></EDI_DC40></IDOC>", "<EDI_DC40>" + id + "</EDI_DC40>"},
		"mapped":        {", ARCKEY: {required: true}", "<IDOC><EDI_DC40><ARCKEY/></EDI_DC40></IDOC>", "<EDI_DC40>" + id + "</EDI_DC40>"},
		"an empty one":  {"", "<IDOC><EDI_DC40 /></IDOC>", "<EDI_DC40>" + id + "</EDI_DC40>"},
		"none":          {"", "<IDOC/>", `<IDOC><EDI_DC40 SEGMENT="1">` + id + "</EDI_DC40></IDOC>"},
		"a prefix":      {"", `<p:IDOC xmlns:p="urn:p"><p:EDI_DC40></p:EDI_DC40></p:IDOC>`, "<p:EDI_DC40><p:ARCKEY>ID</p:ARCKEY></p:EDI_DC40>"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db, r := newDatabase(t, strings.Replace(slipMapping, "RCVPRN: text", "RCVPRN: text"+c.fields, 1)), newReceiver(t)
			db.ingest(slips(c.idoc))
			db.dispatch(r.target(), inSOAP, dispatchCounts{sent: 1})
			if got := messageID.ReplaceAllString(strings.Join(r.take(), ""), "ID"); !strings.Contains(got, c.want) {
				t.Errorf("got %s", got)
			}
		})
	}
}

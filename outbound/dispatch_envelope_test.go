package outbound_test

import (
	"errors"
	"strings"
	"testing"

	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/outbound"
	"example.com/idocdb/store"
)

const (
	payMapping = "{name: pay, document: //Pay, elements: {Sum: integer}}"
	pay1, pay2 = "<Pay><Sum>1</Sum></Pay>", "<Pay><Sum>2</Sum></Pay>"
	soapStart  = `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Header><To>us</To></s:Header><s:Body>`
	soapEnd    = "</s:Body></s:Envelope>"
)

func TestSharedContentNeedsAChoice(t *testing.T) {
	pgtest.Thorough(t)
	for name, c := range map[string]struct{ message, element string }{
		"an element":       {"<B>" + pay1 + pay2 + "<Refund>5</Refund></B>", "<Refund>"},
		"a nested element": {"<B>" + pay1 + pay2 + "<Refund><Id>5</Id></Refund></B>", "<Refund><Id>"},
		"an empty element": {"<B>" + pay1 + "<Urgent/>" + pay2 + "</B>", "<Urgent>"},
		"an attribute":     {`<B total="3">` + pay1 + pay2 + "</B>", "<B>"},
		"text":             {"<B>" + pay1 + "and" + pay2 + "</B>", "<B>"},
		"one document":     {"<B>" + pay1 + "<Refund>5</Refund></B>", ""},
		"only markup":      {`<B xmlns:x="urn:x" x:schemaLocation="a b"><!-- c --><G>` + pay1 + "</G>\n<G>" + pay2 + "</G></B>", ""},
		"a SOAP header":    {soapStart + "<B>" + pay1 + pay2 + "</B>" + soapEnd, "<To>"},
		"an empty header":  {strings.Replace(soapStart, "<To>us</To>", "", 1) + "<B>" + pay1 + pay2 + "</B>" + soapEnd, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db, r := newDatabase(t, payMapping), newReceiver(t)
			db.ingest("<Pay><Sum>0</Sum></Pay>")
			db.ingest(c.message)
			_, err := outbound.Dispatch(t.Context(), db.store, store.Selection{}, r.target(), plainly)
			if c.element == "" {
				db.check(err)
				return
			}
			if !errors.Is(err, outbound.ErrSharedEnvelope) || !strings.Contains(err.Error(), c.element) {
				t.Errorf("got %v", err)
			}
			r.got()
			db.outboxIs("")
			db.dispatch(r.target(), outbound.DispatchOptions{Envelope: outbound.EnvelopeEach}, dispatchCounts{sent: 3})
			r.got("<Pay><Sum>0</Sum></Pay>", strings.Replace(c.message, pay2, "", 1), strings.Replace(c.message, pay1, "", 1))

			db.query("select idocdb.copy_document(2)")
			if _, err := outbound.Dispatch(t.Context(), db.store, store.Selection{}, r.target(), plainly); !errors.Is(err, outbound.ErrSharedEnvelope) {
				t.Errorf("a copy: %v", err)
			}
		})
	}
}

func TestEnvelopeNone(t *testing.T) {
	pgtest.Thorough(t)
	const latin1 = `<?xml version="1.0" encoding="ISO-8859-1"?>`
	for name, c := range map[string]struct{ mapping, message, want string }{
		"a batch":       {payMapping, "<B>\n  " + pay1 + "<Refund>5</Refund></B>", pay1 + "\n"},
		"the root":      {payMapping, "<!-- c -->" + pay1, "<!-- c -->" + pay1},
		"an encoding":   {payMapping, latin1 + "<B><Pay><X>\xe4</X></Pay></B>", latin1 + "\n<Pay><X>\xe4</X></Pay>\n"},
		"namespaces":    {payMapping, `<B xmlns="urn:d" xmlns:a="urn:a" xmlns:b="urn:b" xmlns:c="urn:c"><Pay xmlns:c="urn:own"><a:X c:y=""/></Pay></B>`, `<Pay xmlns="urn:d" xmlns:a="urn:a" xmlns:c="urn:own"><a:X c:y=""/></Pay>` + "\n"},
		"IDoc in SOAP":  {slipMapping, soapStart + `<SLIP01 xmlns="urn:sap-com:document:sap:idoc:soap:messages">` + slip(1, 5) + "</SLIP01>" + soapEnd, firstSlip + "\n"},
		"other in SOAP": {payMapping, soapStart + pay1 + soapEnd, pay1 + "\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db, r := newDatabase(t, c.mapping), newReceiver(t)
			db.ingest(c.message)
			db.dispatch(r.target(), outbound.DispatchOptions{Envelope: outbound.EnvelopeNone}, dispatchCounts{sent: 1})
			r.got(c.want)
		})
	}
}

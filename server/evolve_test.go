package server_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"example.com/idocdb/evolve"
	"example.com/idocdb/inbound"
	"example.com/idocdb/server"
)

const slipSchema = `<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="Slip"><complexType><sequence>
<element name="Copy" type="string" maxOccurs="unbounded"/></sequence></complexType></element></schema>`

func TestEvolvingService(t *testing.T) {
	w := prepareWatched(t)
	w.start(server.Config{Watch: w.dir, Settle: time.Millisecond, Evolve: &evolve.Options{
		Schemas: inbound.Bytes("slip.xsd", []byte(slipSchema)), Limits: evolve.Limits{Types: 4},
	}})
	w.post("<Bill><Vat><Amount>1.25</Amount></Vat><Share>4711.5</Share></Bill>").is(http.StatusOK)
	w.sql("select to_regclass('slip.document') is null", "t")
	w.put("in.xml", "<Bill><Vat><Amount>2.25</Amount></Vat><Vat><Amount>3.25</Amount></Vat></Bill>")
	w.awaitFiles("done/in.xml")
	w.sql("select sum(vat_amount) from bill.vat", "6.75")

	w.post("<Slip><Copy>stores</Copy></Slip>").is(http.StatusOK)
	w.sql("select copy from slip.copy", "stores")
	w.post("<Fifth/>").is(http.StatusUnprocessableEntity, "the limit is 4 types")
	w.post(strings.ReplaceAll(slipSchema, "Slip", "Posted")).is(http.StatusUnprocessableEntity, "unclaimed")

	w.get("/metrics").is(http.StatusOK, `idocdb_evolutions_total{outcome="applied"} 3`, `idocdb_evolutions_total{outcome="refused"} 1`)
	w.get("/types/bill").is(http.StatusOK, "create the table vat, for Vat")
	if log := w.log.String(); !strings.Contains(log, "msg=evolved mapping=bill") || strings.Contains(log, "4711") {
		t.Errorf("the log must have each change, and no value:\n%s", log)
	}
}

package outbound_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
)

func TestWhatAnAnswerMeans(t *testing.T) {
	const fault = `<e:Envelope><e:Body id="1"> <e:Fault><faultstring>no partner</faultstring></e:Fault></e:Body></e:Envelope>`
	for _, c := range []struct {
		status int
		body   string
		want   outbound.Answer
	}{
		{200, "<title>IDoc-XML-inbound ok</title>", outbound.Answer{State: record.Sent, Detail: "200 OK"}},
		{202, "<report><Fault>none</Fault></report>", outbound.Answer{State: record.Sent, Detail: "202 Accepted"}},
		{200, fault, outbound.Answer{State: record.Failed, Detail: "200 OK: no partner"}},
		{500, fault, outbound.Answer{State: record.Failed, Detail: "500 Internal Server Error: no partner"}},
		{500, "error", outbound.Answer{State: record.Unknown, Detail: "500 Internal Server Error: error", Stop: true}},
		{524, "", outbound.Answer{State: record.Unknown, Detail: "524", Stop: true}},
		{501, "", outbound.Answer{State: record.Failed, Detail: "501 Not Implemented"}},
		{200, "<TITLE>IDoc-XML-inbound not ok</TITLE>", outbound.Answer{State: record.Failed, Detail: "200 OK: IDoc-XML-inbound not ok"}},
		{500, "<title>IDoc-XML-inbound not ok</title>", outbound.Answer{State: record.Failed, Detail: "500 Internal Server Error: IDoc-XML-inbound not ok"}},
		{503, fault, outbound.Answer{State: record.Pending, Detail: "503 Service Unavailable: no partner"}},
		{303, "", outbound.Answer{State: record.Unknown, Detail: "303 See Other", Stop: true}},
		{307, "", outbound.Answer{State: record.Failed, Detail: "307 Temporary Redirect"}},
		{400, "bad\x1b[2J\nnews", outbound.Answer{State: record.Failed, Detail: "400 Bad Request: bad [2J news"}},
		{401, "", outbound.Answer{State: record.Failed, Detail: "401 Unauthorized", Stop: true}},
		{403, fault, outbound.Answer{State: record.Failed, Detail: "403 Forbidden: no partner", Stop: true}},
		{404, "", outbound.Answer{State: record.Failed, Detail: "404 Not Found", Stop: true}},
		{408, "", outbound.Answer{State: record.Failed, Detail: "408 Request Timeout", Stop: true}},
		{409, "", outbound.Answer{State: record.Unknown, Detail: "409 Conflict"}},
		{502, "", outbound.Answer{State: record.Unknown, Detail: "502 Bad Gateway", Stop: true}},
		{504, "", outbound.Answer{State: record.Unknown, Detail: "504 Gateway Timeout", Stop: true}},
		{503, "", outbound.Answer{State: record.Pending, Detail: "503 Service Unavailable"}},
	} {
		r := newReceiver(t, answering(c.status, c.body))
		c.want.Detail = "the receiver answered " + c.want.Detail
		if got := r.target().Send(t.Context(), record.OutboxEntry{Body: []byte("x")}); got != c.want {
			t.Errorf("got %+v, want %+v", got, c.want)
		}
		r.got("x")
	}
}

func TestStatus200IsNotEnough(t *testing.T) {
	const (
		sap      = "/sap/bc/idoc_xml"
		envelope = `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/">`
		taken    = envelope + "<s:Body><n:R><IdocAssign><TransferId>1</TransferId><n:DbId> 0042 </n:DbId></IdocAssign></n:R></s:Body></s:Envelope>"
	)
	inUTF16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(taken)
	for name, c := range map[string]struct {
		path string
		soap bool
		body string
		want outbound.Answer
	}{
		"SOAP":                     {"", true, taken, outbound.Answer{State: record.Sent, RemoteID: "0042"}},
		"SOAP in UTF-16":           {"", true, inUTF16, outbound.Answer{State: record.Sent, RemoteID: "0042"}},
		"a short secret":           {"?code=4", true, taken, outbound.Answer{State: record.Sent, RemoteID: "0042"}},
		"an empty SOAP body":       {"", true, envelope + "<s:Body/></s:Envelope>", outbound.Answer{State: record.Sent}},
		"one-way SOAP":             {"", true, "", outbound.Answer{State: record.Sent}},
		"SOAP that is cut short":   {"", true, envelope + "<s:Body>", outbound.Answer{State: record.Unknown, Stop: true}},
		"text for SOAP":            {"", true, "OK", outbound.Answer{State: record.Unknown, Stop: true}},
		"a fault after 100 kB":     {"", true, envelope + strings.Repeat(" ", 100_000) + "<s:Body><s:Fault/>", outbound.Answer{State: record.Failed}},
		"a logon page for SOAP":    {"", true, "<html><title>Logon</title>", outbound.Answer{State: record.Failed, Stop: true}},
		"a logon page":             {"", false, "<html><title>Sign in to your account</title>", outbound.Answer{State: record.Failed, Stop: true}},
		"a page with a password":   {"", false, `<html><input name=p type="password">`, outbound.Answer{State: record.Unknown, Stop: true}},
		"another receiver's page":  {"", false, "<html><title>Catalog in stock</title>", outbound.Answer{State: record.Sent}},
		"another page from SAP":    {sap, false, "<html><title>Maintenance</title>", outbound.Answer{State: record.Unknown, Stop: true}},
		"SAP's confirmation":       {sap, false, "<html><title>\nIDoc-XML-inbound ok </title>", outbound.Answer{State: record.Sent}},
		"a number without SOAP on": {"", false, taken, outbound.Answer{State: record.Sent, RemoteID: "0042"}},
	} {
		r := newReceiver(t, answering(200, c.body))
		got := httpTarget(t, r.URL+c.path, outbound.HTTPOptions{SOAP: c.soap}).Send(t.Context(), record.OutboxEntry{})
		if got.Detail = ""; got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestTheTitleOfADocumentIsNoLogonPage(t *testing.T) {
	const document = "<Course><Title>Anmeldung</Title></Course>"
	for _, c := range []struct {
		contentType, body string
		want              record.Delivery
	}{
		{"application/xml; charset=utf-8", document, record.Sent},
		{"application/json", `{"received": "` + document + `"}`, record.Sent},
		{"text/html", "<title>Anmeldung</title>", record.Failed},
		{"application/xhtml+xml", "<html><title>Anmeldung</title></html>", record.Failed},
	} {
		r := newReceiver(t, func(w http.ResponseWriter, request *http.Request) {
			w.Header().Set("Content-Type", c.contentType)
			answering(201, c.body)(w, request)
		})
		if got := r.target().Send(t.Context(), record.OutboxEntry{}); got.State != c.want {
			t.Errorf("%s: got %+v", c.contentType, got)
		}
	}
}

func TestOnlyCredentialsAreLeftOutOfTheComparison(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 1), newReceiver(t)
	for parameter, isCredential := range map[string]bool{
		"code": false, "key": false, "company_token": false, "bypass": false, "secretary": false, "private_key": false, "jwt": false,
		"sap-password": true, "access_token": true, "apiKey": true, "sig": true,
	} {
		to := func(value string) outbound.Target {
			return httpTarget(t, r.URL+"/in?"+parameter+"="+value, outbound.HTTPOptions{})
		}
		second := dispatchCounts{sent: 1}
		if isCredential {
			second = dispatchCounts{unchanged: 1}
		}
		db.dispatch(to("sesame1"), plainly, dispatchCounts{sent: 1})
		db.dispatch(to("sesame2"), plainly, second)
		db.dispatch(to("sesame1"), plainly, dispatchCounts{unchanged: 1})
	}
	if got := db.query("select destination from idocdb.outbox o where o::text ~ 'sesame'"); got != "" {
		t.Errorf("stored: %s", got)
	}
}

func TestASecretInThePathIsMasked(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 1), newReceiver(t)
	for _, secret := range []string{"k9Xq2ZtP", "k9Xq2ZtQ", "7d444840-9dc0-11d1-b245-5ffdce74fad2"} {
		address := r.URL + "/hooks/" + secret + "/in?code=DE01"
		to := httpTarget(t, address, outbound.HTTPOptions{})
		if !regexp.MustCompile(`/hooks/xxxxx-[0-9a-f]{16}/in\?`).MatchString(to.String()) {
			t.Errorf("%s is %s", address, to)
		}
		db.dispatch(to, plainly, dispatchCounts{sent: 1})
		db.dispatch(to, plainly, dispatchCounts{unchanged: 1})
		db.dispatch(named{to, address}, plainly, dispatchCounts{unchanged: 1})
	}
}

// named is a target of a user's, which does not mask its name.
type named struct {
	outbound.Target
	name string
}

func (n named) String() string { return n.name }

func TestDestinationIsNormalisedAndHasNoSecret(t *testing.T) {
	for url, want := range map[string]string{
		"HTTP://Edi:sesame@SAP.example:80":                   "http://sap.example/",
		"https://sap.example:443/in?sap-client=1&a=2#top":    "https://sap.example/in?a=2&sap-client=1",
		"https://sap.example:80/in?sap-password=sesame":      "https://sap.example:80/in?sap-password=xxxxx",
		"https://sap.example/in?api_key=sesame&code=sesame":  "https://sap.example/in?api_key=xxxxx&code=xxxxx-71ff504dfe128e05",
		"https://sap.example/PurchaseOrderRequest_In_V2/":    "https://sap.example/PurchaseOrderRequest_In_V2/",
		"https://sap.example/in?design=a&partnerKey=b@c.org": "https://sap.example/in?design=a&partnerKey=b@c.org",
	} {
		if got := httpTarget(t, url, outbound.HTTPOptions{}).String(); got != want {
			t.Errorf("%s is %s, want %s", url, got, want)
		}
	}
	for _, url := range []string{"ftp://edi:sesame@sap.example/", "http://edi:sesame%@sap.example/", "http://edi:12/sesame@sap.example/", "http://:80/sesame"} {
		if _, err := outbound.HTTP(url, outbound.HTTPOptions{}); err == nil || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestBasicAuthenticationLeavesNoSecretBehind(t *testing.T) {
	pgtest.Thorough(t)
	echo := func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		if user != "edi" || password != "open sesame" {
			t.Errorf("got %q and %q", user, password)
		}
		http.Error(w, fmt.Sprint(r.URL, " ", r.FormValue("token"), " ", password, " ", r.Header.Get("Authorization")), http.StatusNotFound)
	}
	db, r := newSlips(t, 1), newReceiver(t, echo, echo, echo)
	for credentials, options := range map[string]outbound.HTTPOptions{
		"":                   {User: "edi", Password: "open sesame"},
		"edi@":               {Password: "open sesame"},
		"edi:open%20sesame@": {},
	} {
		to := httpTarget(t, strings.Replace(r.URL, "//", "//"+credentials, 1)+"/in?token=a%2Fsesame", options)
		const detail = "the receiver answered 404 Not Found: /in?token=xxxxx xxxxx xxxxx Basic xxxxx"
		if causes := db.dispatch(to, plainly, dispatchCounts{failed: 1}); causes != "[document 1: "+detail+"]" {
			t.Error(causes)
		}
		if got := db.query("select destination, detail from idocdb.outbox"); got != r.URL+"/in?token=xxxxx|"+detail {
			t.Error(got)
		}
	}
}

func TestAnAnswerDoesNotRepeatTheDecodedSecretOfAPath(t *testing.T) {
	r := newReceiver(t, func(w http.ResponseWriter, request *http.Request) {
		answering(http.StatusNotFound, "no hook at "+request.URL.Path)(w, request)
	})
	got := httpTarget(t, r.URL+"/hooks/k3Zq8LmW0xTb7RfYp2NcV5hD%3D", outbound.HTTPOptions{}).Send(t.Context(), record.OutboxEntry{})
	if !strings.HasSuffix(got.Detail, "no hook at /hooks/xxxxx") {
		t.Errorf("got %+v", got)
	}
}

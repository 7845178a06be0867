package outbound

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/idocdb/internal/destination"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/record"
)

// HTTPOptions says how to post. The zero value is fine.
type HTTPOptions struct {
	User, Password string        // for Basic authentication, in place of any in the URL
	Timeout        time.Duration // for one request; 0 means a minute
	SOAP           bool          // expect answers in SOAP
}

// httpTarget posts each entry on a connection of its own, so that a failure to connect always means that nothing was sent.
type httpTarget struct {
	url     *url.URL
	name    string
	secrets *strings.Replacer // hides them in an answer that repeats the request
	soap    bool
	client  *http.Client
}

// HTTP returns the target that posts to an http or https URL.
func HTTP(address string, options HTTPOptions) (Target, error) {
	parsed, err := url.Parse(address)
	// A password with an unescaped / ? or # ends the host early, and would be taken for a part of the address.
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" ||
		parsed.User == nil && cutPassword.MatchString(address) {
		return nil, errors.New("the URL must look like http://host/path or https://host/path") // it may hold a password
	}
	if strings.Contains(options.User, ":") {
		return nil, errors.New("a user name cannot have a colon; give the password separately")
	}
	if _, given := parsed.User.Password(); options.User != "" || parsed.User != nil && !given {
		parsed.User = url.UserPassword(cmp.Or(options.User, parsed.User.Username()), options.Password)
	}
	name, secrets := destination.OfURL(*parsed)
	return &httpTarget{url: parsed, name: name, secrets: destination.Hider(secrets), soap: options.SOAP, client: &http.Client{
		Timeout:       cmp.Or(options.Timeout, time.Minute),
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

var cutPassword = regexp.MustCompile(`^\w+://[^/?#:\[]*:[^/?#]*[/?#][^=]*@`)

func (t *httpTarget) String() string { return t.name }

func (t *httpTarget) Send(ctx context.Context, p record.OutboxEntry) Answer {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, t.url.String(), bytes.NewReader(p.Body))
	if err != nil {
		return Answer{State: record.Pending, Detail: t.explain(err)}
	}
	request.Header.Set("Content-Type", p.ContentType)
	isSOAP := t.soap || p.ContentType == idoc.SOAPContentType
	if isSOAP {
		request.Header.Set("SOAPAction", `""`)
	}
	response, err := t.client.Do(request)
	if err != nil && !connected.Load() {
		return Answer{State: record.Pending, Detail: t.explain(err)}
	}
	if err != nil { // continuing might leave every document unknown
		return Answer{State: record.Unknown, Detail: t.explain(err), Stop: true}
	}
	defer response.Body.Close()
	return t.read(response, isSOAP)
}

func (t *httpTarget) read(response *http.Response, isSOAP bool) Answer {
	const longest = 1 << 20
	decoded := transform.NewReader(io.LimitReader(response.Body, longest), textunicode.BOMOverride(transform.Nop))
	body, err := io.ReadAll(decoded)
	if err != nil && response.StatusCode/100 == 2 { // the rest might have been a refusal
		return Answer{State: record.Unknown, Detail: t.explain(err), Stop: true}
	}
	expected := anyAnswer
	switch {
	case isSOAP:
		expected = soapResponse
	case strings.Contains(strings.ToLower(t.url.Path), "/sap/bc/idoc_xml"):
		expected = sapPage
	case dataType.MatchString(response.Header.Get("Content-Type")) && !htmlRoot.Match(body):
		expected = anyData
	}
	answer := classify(response.StatusCode, string(body), expected)
	if strings.Trim(answer.RemoteID, "0123456789") != "" { // a short secret may well occur in a number
		answer.RemoteID = t.secrets.Replace(answer.RemoteID)
	}
	status := strings.TrimSpace(fmt.Sprintf("the receiver answered %d %s", response.StatusCode, http.StatusText(response.StatusCode)))
	answer.Detail = strings.TrimSpace(status + " " + answer.Detail)
	if answer.State != record.Sent {
		answer.Detail += addition(t.excerpt(string(body)))
	}
	return answer
}

func (t *httpTarget) explain(err error) string {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	return t.secrets.Replace(err.Error())
}

var markup = regexp.MustCompile(`(?is)<style.*?</style>|<script.*?</script>|<[^>]*>`)

// excerpt returns the start of a response's text, safe to print on a terminal.
func (t *httpTarget) excerpt(body string) string {
	text := t.secrets.Replace(html.UnescapeString(markup.ReplaceAllString(t.secrets.Replace(body), " ")))
	return record.Excerpt(phrase.OneLine(text))
}

// Answers are often not well-formed, so patterns read them.
const (
	anyPrefix = `(?:\w[\w.-]*:)?`
	soapBody  = `(?s)<` + anyPrefix + `Body(?:\s[^>]*)?`
	ignorable = `(?:\s|<!--.*?-->)*`
)

var (
	soapFault     = regexp.MustCompile(soapBody + `>` + ignorable + `<` + anyPrefix + `Fault[\s>/]`)
	soapAnswer    = regexp.MustCompile(`(?s)<` + anyPrefix + `Envelope[\s>].*` + soapBody + `(?:/>|>` + ignorable + `<[\w/])`)
	remoteNumber  = regexp.MustCompile(`<` + anyPrefix + `DbId(?:\s[^>]*)?>\s*([\w.-]{1,64})\s*<`)
	webPage       = regexp.MustCompile(`(?i)<(?:!doctype html|html|head|title)[\s>]`)
	htmlRoot      = regexp.MustCompile(`(?i)<(?:!doctype html|html)[\s>]`)
	dataType      = regexp.MustCompile(`(?i)^[^;]*[/+](?:xml|json)\s*(?:;|$)`)
	pageTitle     = regexp.MustCompile(`(?is)<title(?:\s[^>]*)?>(.*?)</title`)
	logonTitle    = regexp.MustCompile(`\b(?:log|sign)[ -]?(?:on|in)\b|\banmeld`)
	passwordField = regexp.MustCompile(`(?i)<input\s[^>]*type\s*=\s*["']?password`)
	sapRefusal    = regexp.MustCompile(`(?i)IDoc-XML-inbound\s+not\s+ok`)
)

// An expectation is what a receiver says when it has taken a document.
type expectation int

const (
	anyAnswer expectation = iota
	anyData               // XML or JSON, which may repeat the document, with a title of its own
	soapResponse
	sapPage // titled "IDoc-XML-inbound ok"
)

// classify returns what a response means. If the status does not show it, Detail says why.
func classify(status int, body string, expected expectation) Answer {
	switch status {
	case http.StatusConflict: // SAP may mean a duplicate, or anything else
		return Answer{State: record.Unknown}
	case http.StatusBadGateway, http.StatusGatewayTimeout, // a proxy does not know either
		http.StatusSeeOther: // it points to the result of a request that was carried out, or to a logon page
		return Answer{State: record.Unknown, Stop: true}
	case http.StatusServiceUnavailable, http.StatusTooManyRequests:
		return Answer{State: record.Pending}
	case http.StatusUnauthorized, http.StatusProxyAuthRequired, // a few wrong passwords lock a user
		http.StatusForbidden, http.StatusNotFound, http.StatusRequestTimeout: // the service is switched off, or did not read the document
		return Answer{State: record.Failed, Stop: true}
	case http.StatusNotImplemented, http.StatusHTTPVersionNotSupported:
		return Answer{State: record.Failed}
	}
	switch {
	case soapFault.MatchString(body) || sapRefusal.MatchString(body):
		return Answer{State: record.Failed}
	case status/100 == 5: // it may have failed after it stored the document, and may do so with all the rest
		return Answer{State: record.Unknown, Stop: true}
	case status/100 == 2:
		return classifySuccess(body, expected)
	}
	return Answer{State: record.Failed}
}

// classifySuccess reads a response with status 2xx that is no refusal.
func classifySuccess(body string, expected expectation) Answer {
	title := strings.ToLower(strings.Join(strings.Fields(html.UnescapeString(submatch(pageTitle, body))), " "))
	switch isPage := webPage.MatchString(body); {
	case title == "idoc-xml-inbound ok" || strings.TrimSpace(body) == "" || soapAnswer.MatchString(body):
	case strings.HasPrefix(title, "idoc-xml-inbound"):
		return Answer{State: record.Failed}
	case logonTitle.MatchString(title) && expected != anyData:
		return Answer{State: record.Failed, Detail: "with a logon page, so check the user and the password", Stop: true}
	case passwordField.MatchString(body):
		return Answer{State: record.Unknown, Detail: "with a page that asks for a password", Stop: true}
	case expected == soapResponse:
		return Answer{State: record.Unknown, Detail: "but not in SOAP", Stop: true}
	case expected == sapPage && isPage:
		return Answer{State: record.Unknown, Detail: "but not with SAP's confirmation", Stop: true}
	}
	return Answer{State: record.Sent, RemoteID: submatch(remoteNumber, body)}
}

// submatch returns the first group of a pattern's first match, or "".
func submatch(pattern *regexp.Regexp, text string) string {
	if found := pattern.FindStringSubmatch(text); found != nil {
		return found[1]
	}
	return ""
}

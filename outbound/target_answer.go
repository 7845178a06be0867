package outbound

import (
	"html"
	"net/http"
	"regexp"
	"strings"

	"example.com/idocdb/record"
)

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

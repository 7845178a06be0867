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
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"example.com/idocdb/internal/atomicfile"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// HTTPOptions says how to post. The zero value is fine.
type HTTPOptions struct {
	User, Password string        // for Basic authentication, in place of any in the URL
	Timeout        time.Duration // for one request; 0 means a minute
	SOAP           bool
}

// httpTarget posts each parcel on a connection of its own, so that a failure to connect is certainly one before sending.
type httpTarget struct {
	url    *url.URL
	soap   bool
	client *http.Client
}

// HTTP returns the target that posts to an http or https URL.
func HTTP(address string, options HTTPOptions) (Target, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("the URL is not like http://host/path or https://host/path") // it may hold a password
	}
	if options.User != "" {
		parsed.User = url.UserPassword(options.User, options.Password)
	}
	return &httpTarget{url: parsed, soap: options.SOAP, client: &http.Client{
		Timeout:       cmp.Or(options.Timeout, time.Minute),
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

var secretParameter = regexp.MustCompile(`(?i)((?:^|&)[^&=]*(?:pass|pwd|secret|token|key|sig)[^&=]*=)[^&]*`)

func (t *httpTarget) String() string {
	public := *t.url
	public.User, public.Fragment, public.RawQuery = nil, "", secretParameter.ReplaceAllString(public.RawQuery, "${1}xxxxx")
	return public.String()
}

func (t *httpTarget) Send(ctx context.Context, p store.Parcel) (store.Delivery, string) {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, t.url.String(), bytes.NewReader(p.Body))
	if err != nil {
		return store.Pending, withoutURL(err)
	}
	request.Header.Set("Content-Type", p.ContentType)
	if t.soap {
		request.Header.Set("SOAPAction", `""`)
	}
	response, err := t.client.Do(request)
	if err != nil && !connected.Load() {
		return store.Pending, withoutURL(err)
	}
	if err != nil {
		return store.Unknown, withoutURL(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	if err != nil && t.soap {
		return store.Unknown, withoutURL(err) // the rest might have been a fault
	}
	return judge(response.StatusCode, string(body))
}

func withoutURL(err error) string {
	var failure *url.Error
	if errors.As(err, &failure) {
		err = failure.Err
	}
	return err.Error()
}

var (
	soapFault = regexp.MustCompile(`<(\w[\w.-]*:)?Fault[\s>/]`)
	markup    = regexp.MustCompile(`(?s)<style.*?</style>|<[^>]*>`)
)

// judge says what an answer means.
func judge(status int, body string) (store.Delivery, string) {
	words := strings.Join(strings.Fields(html.UnescapeString(markup.ReplaceAllString(body, " "))), " ")
	detail := strings.TrimSuffix(fmt.Sprintf("the receiver answered %d %s: %s", status, http.StatusText(status), record.Excerpt(words)), ": ")
	switch {
	case status == http.StatusConflict: // SAP may mean a duplicate, or anything else
		return store.Unknown, detail
	case status == http.StatusBadGateway, status == http.StatusGatewayTimeout: // a proxy does not know either
		return store.Unknown, detail
	case status == http.StatusServiceUnavailable, status == http.StatusTooManyRequests:
		return store.Pending, detail
	case status/100 == 2 && !soapFault.MatchString(body):
		return store.Sent, detail
	}
	return store.Failed, detail
}

// folderTarget writes each parcel as a new file, which appears whole.
type folderTarget string

// ToFolder returns the target that writes files into a folder, which it creates with the first.
func ToFolder(path string) (Target, error) {
	path, err := filepath.Abs(path)
	return folderTarget(path), err
}

func (t folderTarget) String() string { return string(t) }

func (t folderTarget) Send(_ context.Context, p store.Parcel) (store.Delivery, string) {
	path := filepath.Join(string(t), FileName(&record.Message{ID: p.ID, Name: p.Name}))
	if _, err := os.Lstat(path); err == nil {
		return store.Failed, path + " exists, and is left as it is; dispatch again for another name"
	}
	if err := os.MkdirAll(string(t), 0o777); err != nil {
		return store.Pending, err.Error()
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return store.Pending, err.Error()
	}
	defer file.Discard()
	if _, err := file.Write(p.Body); err != nil {
		return store.Pending, err.Error()
	}
	if err := file.CommitDurably(); err != nil {
		if _, absent := os.Lstat(path); absent != nil {
			return store.Pending, err.Error()
		}
		return store.Unknown, err.Error()
	}
	return store.Sent, path
}

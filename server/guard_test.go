package server_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/idocdb/server"
)

const operatorToken, senderToken = "operator-sesame", "sender-sesame"

func basicPassword(token string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte("anyone:"+token))
}

func TestTokensGuardEveryRoute(t *testing.T) {
	s := runService(t, server.Config{Token: operatorToken, IntakeToken: senderToken})
	for _, pattern := range s.server.ProgramPatterns() {
		method, path, _ := strings.Cut(strings.ReplaceAll(pattern, "{id}", "1"), " ")
		refusals := map[string]int{
			"": 401, "Bearer ": 401, "Bearer wrong": 401, basicPassword(""): 401, operatorToken: 401,
			"Bearer " + senderToken: 403, basicPassword(senderToken): 403,
			"bearer " + operatorToken: 0, basicPassword(operatorToken): 0,
		}
		for credentials, want := range refusals {
			if path == "/healthz" || path == "/readyz" || path == "/inbound" && want == 403 {
				want = 0
			}
			r := s.request(method, path, nil, "Authorization", credentials)
			if refused := r.status == 401 || r.status == 403; r.status == 0 || refused != (want != 0) || refused && r.status != want {
				t.Errorf("%s with %q: status %d, want the refusal %d", pattern, credentials, r.status, want)
			}
			if r.status == 401 && !strings.HasPrefix(r.header.Get("WWW-Authenticate"), "Basic ") {
				t.Errorf("%s does not ask for a password", pattern)
			}
		}
	}
}

func TestIntakeTokenAloneOpensNothingElse(t *testing.T) {
	s := runService(t, server.Config{IntakeToken: senderToken})
	s.post(memos(memo(1, "one")), "Authorization", basicPassword(senderToken), "Host", "edi.example").is(200)
	s.get("/api/documents").is(401)
	s.get("/api/documents", "Authorization", basicPassword("")).is(401)
}

func TestForeignHostsAndOtherSitesAreRefused(t *testing.T) {
	s := runService(t, server.Config{})
	for host, want := range map[string]int{"localhost:80": 200, "[::1]:8080": 200, "127.0.0.1": 200, "other.example": 403, "localhost.other.example": 403} {
		s.get("/api/status", "Host", host).is(want)
	}
	for _, header := range [][]string{{"Origin", "http://other.example"}, {"Origin", "null"}, {"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}} {
		s.post(memos(memo(1, "forged")), header...).is(403)
		s.get("/api/status", header...).is(403)
	}
	s.post(memos(memo(1, "ours")), "Origin", s.url).is(200, `"stored":1`)
}

func TestListenerRefusesUnsafeSettings(t *testing.T) {
	for want, config := range map[string]server.Config{
		"could reach :0":        {Listen: ":0"},
		"could reach 0.0.0.0:0": {Listen: "0.0.0.0:0"},
		"choose another":        {Listen: "127.0.0.1:0", Token: "same", IntakeToken: "same"},
		"more than read":        {Listen: "127.0.0.1:0", IntakeToken: "same", ReadToken: "same"},
		"absent.pem":            {Listen: "127.0.0.1:0", CertFile: "absent.pem", KeyFile: "absent.pem"},
	} {
		listener, err := config.Listener()
		if err == nil {
			listener.Close()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestServiceServesTLS(t *testing.T) {
	s := prepareService(t)
	public, private, err := ed25519.GenerateKey(rand.Reader)
	s.check(err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	s.check(err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	s.check(err)
	file, trusted := filepath.Join(t.TempDir(), "both.pem"), x509.NewCertPool()
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	s.check(os.WriteFile(file, both, 0o600))
	trusted.AppendCertsFromPEM(both)

	s.start(server.Config{CertFile: file, KeyFile: file})
	if s.get("/healthz").status == 200 {
		t.Error("it serves without TLS too")
	}
	s.url = strings.Replace(s.url, "http:", "https:", 1)
	s.client.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}, DisableKeepAlives: true}
	s.post(memos(memo(1, "private"))).is(200)
}

func TestLogsAndMetricsHaveNoContentOrSecrets(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it waits for a database that is unavailable")
	}
	s := runService(t, server.Config{Token: operatorToken})
	token := []string{"Authorization", "Bearer " + operatorToken}
	s.sql("alter table memo.e1memo add check (words <> 'sesame refused')", "")
	s.post(memos(memo(1, "sesame")), token...).is(200)
	s.post(memos(datedMemo(2, "sesame", "x"), memo(3, "sesame refused")), token...).is(422)
	s.post("<sesame>", token...).is(400)
	s.post("", "Authorization", "Bearer wrong-sesame").is(401)
	s.get("/api/documents?key=sesame", token...).is(200)
	s.get("/api/documents/sesame", token...).is(400)
	s.get("/sesame", token...).is(404)
	s.closeDatabase()
	s.post(memos(memo(4, "sesame")), token...).is(503)
	s.get("/api/documents?type=sesame", token...).is(503)
	metrics := s.get("/metrics", token...).body
	s.check(s.stop())
	if all := s.log.String() + metrics; strings.Contains(all, "sesame") || !strings.Contains(all, "stored=1 duplicates=0 rejected=0") {
		t.Error(all)
	}
}

func TestMetrics(t *testing.T) {
	s := runService(t, server.Config{})
	s.post(memos(memo(1, "a"), memo(2, "b"), memo(1, "a"), undatedMemo(3))).is(422)
	s.await("the count of the request", func() bool { return strings.Contains(s.get("/metrics").body, `status="422"`) }) // it follows the answer
	metrics := s.get("/metrics").is(200,
		`idocdb_documents_total{source="http",status="stored"} 2`+"\n",
		`idocdb_documents_total{source="http",status="duplicate"} 1`+"\n",
		`idocdb_documents_total{source="http",status="rejected"} 1`+"\n",
		`idocdb_http_requests_total{route="POST /inbound",status="422"} 1`+"\n",
		`idocdb_http_request_duration_seconds_count{route="POST /inbound"} 1`+"\n",
		"\nprocess_cpu_seconds_total ")
	for line := range strings.Lines(metrics.body) {
		if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "idocdb_") && !strings.HasPrefix(line, "process_") {
			t.Errorf("a foreign name: %s", line)
		}
	}
}

// Over plain HTTP, a browser says only which origin a request has. That must be the host that the proxy passes on.
func TestBehindAReverseProxy(t *testing.T) {
	s := runService(t, server.Config{Token: operatorToken})
	service, err := url.Parse(s.url)
	s.check(err)
	for _, passesHost := range []bool{true, false} {
		proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			if r.SetURL(service); passesHost {
				r.Out.Host = r.In.Host
			}
		}})
		t.Cleanup(proxy.Close)
		s.url = proxy.URL
		s.get("/api/status").is(401)
		s.post(memos(memo(1, "a")), "Authorization", basicPassword(operatorToken)).is(200)
		fromAPage := s.request("POST", "/api/rejects/replay", nil, "Authorization", basicPassword(operatorToken), "Origin", proxy.URL)
		if passesHost {
			fromAPage.is(200)
		} else {
			fromAPage.is(403, "pass on the Host header")
		}
	}
}

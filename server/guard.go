package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"example.com/idocdb/internal/web"
)

// access says who may use a route once there are credentials.
type access int

const (
	operators access = iota // Config.Token
	senders                 // or Config.IntakeToken
	readers                 // or Config.ReadToken
	anyone
)

// checkOrigin says why a request is refused for every route, or returns "".
func (s *Server) checkOrigin(r *http.Request) string {
	// Another site can point a name of its own at 127.0.0.1, and would then be the same origin.
	if !s.config.hasCredentials() && !isLoopback((&url.URL{Host: r.Host}).Hostname()) {
		return "without IDOCDB_TOKEN, only requests for localhost are served"
	}
	// A link shows its answer only to the user who follows it, and no GET changes anything.
	if r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Mode") == "navigate" && r.Header.Get("Sec-Fetch-Dest") == "document" {
		return ""
	}
	// The standard check allows cross-origin reads, so each request is checked as a write.
	asWrite := http.Request{Method: http.MethodPost, Host: r.Host, Header: r.Header, URL: r.URL}
	if new(http.CrossOriginProtection).Check(&asWrite) != nil {
		return "other sites may only link to this one; behind a proxy, have it pass on the Host header"
	}
	return ""
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

func (s *Server) guard(needed access, next http.Handler) http.Handler {
	if needed == anyone || !s.config.hasCredentials() {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given := tokenOf(r)
		switch isSender, isReader := matches(given, s.config.IntakeToken), matches(given, s.config.ReadToken); {
		case matches(given, s.config.Token), isSender && needed == senders:
			next.ServeHTTP(w, r)
		case isReader && needed == readers:
			next.ServeHTTP(w, web.AsReader(r))
		case isReader:
			web.WriteError(w, web.ErrReadOnly.Status, web.ErrReadOnly.Message)
		case isSender:
			web.WriteError(w, http.StatusForbidden, "this token may only post to /inbound")
		default:
			w.Header().Set("WWW-Authenticate", `Basic realm="idocdb", charset="UTF-8"`)
			web.WriteError(w, http.StatusUnauthorized, "give the token as a Bearer token, or as the password with any user name")
		}
	})
}

func tokenOf(r *http.Request) string {
	if _, password, ok := r.BasicAuth(); ok {
		return password
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

// matches takes the same time however much of the token is right.
func matches(given, token string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1 && token != ""
}

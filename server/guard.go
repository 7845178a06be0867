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

// checkOrigin says why a request is refused for every route, or returns nil.
func (s *Server) checkOrigin(r *http.Request) error {
	// Another site can point a name of its own at 127.0.0.1, and would then be the same origin.
	if !s.config.hasCredentials() && !isLoopback((&url.URL{Host: r.Host}).Hostname()) {
		return forbidden("without IDOCDB_TOKEN, only requests for localhost are served")
	}
	// A link shows its answer only to the user who follows it, and no GET changes anything.
	if r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Mode") == "navigate" && r.Header.Get("Sec-Fetch-Dest") == "document" {
		return nil
	}
	// The standard check allows cross-origin reads, so each request is checked as a write.
	asWrite := http.Request{Method: http.MethodPost, Host: r.Host, Header: r.Header, URL: r.URL}
	if new(http.CrossOriginProtection).Check(&asWrite) != nil {
		return forbidden("other sites may only link to this one; behind a proxy, have it pass on the Host header")
	}
	return nil
}

func forbidden(why string) error { return &web.Error{Status: http.StatusForbidden, Message: why} }

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// guard serves a route to those who may use it.
func (s *Server) guard(route route, w *response, r *http.Request) error {
	switch isSender, isReader := hasToken(r, s.config.IntakeToken), hasToken(r, s.config.ReadToken); {
	case route.access == anyone, !s.config.hasCredentials(), hasToken(r, s.config.Token),
		isSender && route.access == senders, isReader && route.access == readers:
		return route.serve(w, r)
	case isReader:
		return web.ErrReadOnly
	case isSender:
		return forbidden("this token may only post to /inbound")
	}
	w.Header().Set("WWW-Authenticate", `Basic realm="idocdb", charset="UTF-8"`)
	return &web.Error{Status: http.StatusUnauthorized, Message: "give the token as a Bearer token, or as the password with any user name"}
}

// hasToken takes the same time however much of the token is right.
func hasToken(r *http.Request, token string) bool {
	_, given, _ := r.BasicAuth()
	if scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		given = strings.TrimSpace(bearer)
	}
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1 && token != ""
}

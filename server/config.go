package server

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"time"

	"example.com/idocdb/evolve"
	"example.com/idocdb/formatter"
	"example.com/idocdb/inbound"
)

// The defaults of a Config.
const (
	DefaultListen  = "127.0.0.1:8080"
	DefaultMaxBody = 64 << 20
	DefaultMemory  = 1 << 30
	DefaultSettle  = 10 * time.Second
)

// Config says how to serve. The zero value is safe: loopback only.
type Config struct {
	Listen            string
	CertFile, KeyFile string // for TLS

	// Token protects everything but the health checks. IntakeToken may only post messages,
	// and ReadToken may only look and download. With none, only this machine is served.
	Token, IntakeToken, ReadToken string

	MaxBody int64 // of a request, before and after decompression
	Load    inbound.Options
	// Evolve, if set, lets messages change the mappings. Give it Limits, since senders then decide which tables there are.
	Evolve *evolve.Options

	// Memory is the budget, in bytes, that all requests and files share. It bounds the memory in
	// use. To bound the garbage too, as `idocdb serve` does, call [runtime/debug.SetMemoryLimit].
	Memory int64

	Watch         string        // a folder to load files from
	WatchEncoding string        // overrides what they declare
	Settle        time.Duration // how long a file must stay unchanged if its content does not show that it is complete

	Registry *formatter.Registry // the steps that formats may use; nil has the built-in ones
	Log      *slog.Logger        // nil logs nothing
}

func (c Config) withDefaults() Config {
	c.Listen = cmp.Or(c.Listen, DefaultListen)
	c.MaxBody = cmp.Or(c.MaxBody, DefaultMaxBody)
	c.Memory = cmp.Or(c.Memory, DefaultMemory)
	c.Settle = cmp.Or(c.Settle, DefaultSettle)
	c.Registry = cmp.Or(c.Registry, formatter.NewRegistry())
	c.Log = cmp.Or(c.Log, slog.New(slog.DiscardHandler))
	return c
}

func (c Config) hasCredentials() bool {
	return c.Token != "" || c.IntakeToken != "" || c.ReadToken != ""
}

// Listener opens the address. Without credentials it refuses any but loopback.
func (c Config) Listener() (net.Listener, error) {
	c = c.withDefaults()
	switch {
	case c.MaxBody < 0 || c.Memory < 0 || c.Settle < 0:
		return nil, errors.New("the maximum request size, the memory and the settle time cannot be negative")
	case c.Token != "" && c.Token == c.IntakeToken:
		return nil, errors.New("IDOCDB_INTAKE_TOKEN equals IDOCDB_TOKEN, so it could do more than post; choose another")
	case c.ReadToken != "" && (c.ReadToken == c.Token || c.ReadToken == c.IntakeToken):
		return nil, errors.New("IDOCDB_READ_TOKEN equals another token, so it could do more than read; choose another")
	}
	address, err := net.ResolveTCPAddr("tcp", c.Listen)
	if err != nil {
		return nil, fmt.Errorf("%w; an address looks like %s", err, DefaultListen)
	}
	if !address.IP.IsLoopback() && !c.hasCredentials() {
		return nil, fmt.Errorf("other machines could reach %s; set IDOCDB_TOKEN or IDOCDB_INTAKE_TOKEN, or listen on 127.0.0.1", c.Listen)
	}
	if c.CertFile != "" {
		certificate, err := tls.LoadX509KeyPair(c.CertFile, c.KeyFile)
		if err != nil {
			return nil, err
		}
		return tls.Listen("tcp", address.String(), &tls.Config{Certificates: []tls.Certificate{certificate}})
	}
	if !address.IP.IsLoopback() {
		c.Log.Warn("without TLS, tokens and documents are sent unencrypted")
	}
	return net.Listen("tcp", address.String())
}

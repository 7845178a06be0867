package localdb

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

const (
	superuser  = "idocdb"
	port       = "5432" // only names the socket
	socketName = ".s.PGSQL." + port

	maxSocketPath = 103 // on macOS; Linux allows 107 bytes
)

// An address is a path by which clients reach the socket in the cluster.
type address struct {
	host    string // the cluster, or a symbolic link to it
	linkDir string // the private folder of that link, if there is one
}

// newAddress makes a link if the cluster's own path will not do as a host.
func newAddress(cluster string) (address, error) {
	if usableAsHost(cluster) {
		return address{host: cluster}, nil
	}
	// Not TMPDIR, which may be as long as the path that it is to shorten.
	dir, err := os.MkdirTemp("/tmp", "idocdb-")
	if err != nil {
		return address{}, err
	}
	link := filepath.Join(dir, clusterDir)
	if err := os.Symlink(cluster, link); err != nil {
		return address{}, errors.Join(err, os.Remove(dir))
	}
	return address{host: link, linkDir: dir}, nil
}

// usableAsHost refuses commas because clients take them to separate hosts.
func usableAsHost(dir string) bool {
	return len(filepath.Join(dir, socketName)) <= maxSocketPath && !strings.Contains(dir, ",")
}

// url spells out the port and sslmode, lest PGPORT or PGSSLMODE supply them.
func (a address) url() string {
	// libpq does not read "+" as a blank.
	host := strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(a.host))
	return "postgres:///postgres?host=" + host + "&port=" + port + "&user=" + superuser + "&sslmode=disable"
}

func (a address) release() {
	if a.linkDir != "" {
		os.Remove(a.host)
		os.Remove(a.linkDir)
	}
}

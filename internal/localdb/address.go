package localdb

import (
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

// hostFor returns a path by which clients reach the socket in a cluster. If the cluster's own is too long, or has
// a comma, which clients read as a separator between hosts, it is a link in a private folder that release removes.
func hostFor(cluster string) (host string, release func(), _ error) {
	if len(filepath.Join(cluster, socketName)) <= maxSocketPath && !strings.Contains(cluster, ",") {
		return cluster, func() {}, nil
	}
	// Not TMPDIR, which may be as long as the path that is too long.
	dir, err := os.MkdirTemp("/tmp", "idocdb-")
	link := filepath.Join(dir, clusterDir)
	if err == nil {
		err = os.Symlink(cluster, link)
	}
	return link, func() { os.RemoveAll(dir) }, err
}

// urlOf includes the port and sslmode, so that PGPORT and PGSSLMODE have no effect.
func urlOf(host string) string {
	// libpq does not read "+" as a blank.
	host = strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(host))
	return "postgres:///postgres?host=" + host + "&port=" + port + "&user=" + superuser + "&sslmode=disable"
}

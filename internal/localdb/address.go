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

// findHost sets the path by which clients reach the socket in the cluster. If the cluster's own is too long, or has
// a comma, which clients read as a separator between hosts, it is a link in a private folder.
func (t *task) findHost() {
	cluster := t.path(clusterDir)
	t.host = cluster
	if t.err == nil && (len(filepath.Join(cluster, socketName)) > maxSocketPath || strings.Contains(cluster, ",")) {
		t.linkDir, t.err = os.MkdirTemp("/tmp", "idocdb-") // not TMPDIR, which may be as long as the path that is too long
		t.host = filepath.Join(t.linkDir, clusterDir)
		t.do(func() error { return os.Symlink(cluster, t.host) })
	}
}

// URL returns a superuser's connection URL, which pgx and libpq both read. It is valid until Close.
// It includes the port and sslmode, so that PGPORT and PGSSLMODE have no effect.
func (s *Server) URL() string {
	// libpq does not read "+" as a blank.
	host := strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(s.host))
	return "postgres:///postgres?host=" + host + "&port=" + port + "&user=" + superuser + "&sslmode=disable"
}

package cmd_test

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"example.com/idocdb/internal/pgtest"
)

// A cluster is a coordinator and two workers of Citus, on loopback. The first node is the coordinator.
type cluster struct {
	programs, dir string
	ports         [3]int
	joining       sync.Mutex // adding a worker alters its roles, which all databases share
}

// Citus finishes no commit by itself here, and no node has the settings that idocdb needs, so the tests show that idocdb sees to both.
const citusSettings = "-h 127.0.0.1 -k '' -c shared_preload_libraries=citus -c citus.enable_statistics_collection=off -c citus.shard_count=4 " +
	"-c citus.recover_2pc_interval=-1 -c max_connections=300 -c max_worker_processes=40 -c fsync=off -c timezone=Pacific/Honolulu -c datestyle=German"

func newCluster(t *testing.T) *cluster {
	t.Helper()
	pgtest.Thorough(t)
	output, err := exec.CommandContext(t.Context(), "pg_config", "--bindir", "--sharedir").Output()
	programs, shared, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	if _, missing := os.Stat(filepath.Join(shared, "extension", "citus.control")); err != nil || missing != nil {
		t.Skip("the extension Citus is not installed where pg_config points")
	}
	c := &cluster{programs: programs}
	c.dir, err = os.MkdirTemp("", "citus") // unlike t.TempDir, it can be opened to another account
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(c.dir) })
	if err := os.Chmod(c.dir, 0o777); err != nil {
		t.Fatal(err)
	}
	for node := range c.ports {
		free, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		c.ports[node] = free.Addr().(*net.TCPAddr).Port
		free.Close()
		c.run(t, node, "initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
		c.start(t, node)
		t.Cleanup(func() { c.kill(t, node) })
	}
	return c
}

func (c *cluster) run(t testing.TB, node int, program string, arguments ...string) {
	t.Helper()
	command := exec.Command(filepath.Join(c.programs, program), append([]string{"-D", fmt.Sprint(node)}, arguments...)...)
	command.Dir, command.Env = c.dir, append(os.Environ(), "HOME="+c.dir)
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root
		const nobody = 65534
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

func (c *cluster) start(t testing.TB, node int) {
	c.run(t, node, "pg_ctl", "-l", fmt.Sprintf("%d.log", node), "-o", fmt.Sprintf("%s -p %d", citusSettings, c.ports[node]), "-w", "start")
}

// kill stops a node as a crash would.
func (c *cluster) kill(t testing.TB, node int) { c.run(t, node, "pg_ctl", "-m", "immediate", "stop") }

// onNode returns the URL of the same database on another node.
func (c *cluster) onNode(node int, url string) string {
	return fmt.Sprintf("postgres://postgres@127.0.0.1:%d/%s", c.ports[node], filepath.Base(url))
}

// database returns the coordinator's URL of an empty one.
func (c *cluster) database(t testing.TB) string {
	t.Helper()
	name := "test_" + strings.ToLower(rand.Text())
	for node := range c.ports {
		pgtest.Query(t, c.onNode(node, "postgres"), "create database "+name)
		t.Cleanup(func() { pgtest.Query(t, c.onNode(node, "postgres"), "drop database "+name+" with (force)") })
		pgtest.Query(t, c.onNode(node, name), "create extension citus")
	}
	url := c.onNode(0, name)
	c.joining.Lock()
	defer c.joining.Unlock()
	pgtest.Query(t, url, fmt.Sprintf("select citus_set_coordinator_host('127.0.0.1', %d), citus_add_node('127.0.0.1', %d), citus_add_node('127.0.0.1', %d)",
		c.ports[0], c.ports[1], c.ports[2]))
	return url
}

package localdb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"runtime"
	"strconv"
	"syscall"
)

// An account is the user that PostgreSQL runs as: the caller, unless that is
// root, which PostgreSQL refuses.
type account struct{ uid, gid uint32 }

func isRoot() bool { return os.Geteuid() == 0 }

// accountForNewCluster prefers an account that few other programs run as.
func accountForNewCluster() (account, error) {
	if !isRoot() {
		return account{uint32(os.Geteuid()), uint32(os.Getegid())}, nil
	}
	for _, name := range []string{"idocdb", "postgres", "nobody"} {
		if u, err := user.Lookup(name); err == nil {
			uid, uidErr := strconv.ParseUint(u.Uid, 10, 32)
			gid, gidErr := strconv.ParseUint(u.Gid, 10, 32)
			return account{uint32(uid), uint32(gid)}, errors.Join(uidErr, gidErr)
		}
	}
	return account{}, errors.New("PostgreSQL does not run as root: create an account named idocdb for it")
}

// clusterOwner returns the account that an existing cluster must be run as.
func (t *task) clusterOwner() account {
	cluster := t.path(clusterDir)
	var stat syscall.Stat_t
	switch err := syscall.Stat(cluster, &stat); {
	case err != nil:
		t.fail(&os.PathError{Op: "stat", Path: cluster, Err: err})
	case !isRoot() && int(stat.Uid) != os.Geteuid():
		t.fail(fmt.Errorf("%s belongs to another user", cluster))
	case stat.Uid == 0:
		t.fail(fmt.Errorf("PostgreSQL does not run as root: give %s to another user with chown -R", cluster))
	}
	return account{stat.Uid, stat.Gid}
}

// command prepares a program to run as a. It has its own session, so the
// terminal's Ctrl-C does not stop it. It gets neither the caller's working
// directory nor its secrets and PG* settings.
func (a account) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = "/"
	cmd.Env = []string{"LC_ALL=C"}
	for _, name := range []string{"PATH", "LD_LIBRARY_PATH", "TZ"} {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if isRoot() {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: a.uid, Gid: a.gid}
	}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

// pathTo returns a path to dir for a command of a's that has dir open as its
// first extra file. If a cannot enter a folder above dir, such as root's home,
// Linux gives access through that descriptor, so no permission has to change.
func (t *task) pathTo(a account, dir string) string {
	if t.err != nil || !isRoot() || a.command(t.ctx, shell, "-c", `test -d "$0"`, dir).Run() == nil {
		return dir
	}
	if runtime.GOOS != "linux" {
		t.fail(fmt.Errorf("the server runs as user %d, who cannot reach %s: choose another data directory", a.uid, dir))
	}
	return "/proc/self/fd/3"
}

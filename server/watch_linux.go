package server

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// renameToNew fails with fs.ErrExist if the name is taken, even by another watcher at the same moment.
func renameToNew(from, to string) error {
	switch err := unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE); {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrExist):
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return renameIfFree(from, to) // as on NFS
}

// isBeingWritten reports whether a process has the file open for writing: Linux
// grants no read lease then. It can tell only for our own files, or with CAP_LEASE.
func isBeingWritten(file *os.File) bool {
	_, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	if err == nil {
		_, _ = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_UNLCK) // closing the file ends it too
	}
	return errors.Is(err, unix.EAGAIN) && !isRemote(file)
}

// isRemote is true where a lease is refused whenever the file server has not delegated the file.
func isRemote(file *os.File) bool {
	var system unix.Statfs_t
	if unix.Fstatfs(int(file.Fd()), &system) != nil {
		return true
	}
	kind := uint32(system.Type)
	return kind == unix.NFS_SUPER_MAGIC || kind == unix.CIFS_SUPER_MAGIC || kind == unix.SMB2_SUPER_MAGIC
}

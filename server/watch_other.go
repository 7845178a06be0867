//go:build !linux

package server

import "os"

// renameToNew fails with fs.ErrExist if the name is taken.
func renameToNew(from, to string) error { return renameIfFree(from, to) }

// isBeingWritten cannot tell here, so only the time that a file has been unchanged counts.
func isBeingWritten(*os.File) bool { return false }

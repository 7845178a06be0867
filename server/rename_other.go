//go:build !linux

package server

// renameToNew fails with fs.ErrExist if the name is taken.
func renameToNew(from, to string) error { return renameIfFree(from, to) }

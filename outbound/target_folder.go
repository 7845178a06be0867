package outbound

import (
	"context"
	"os"
	"path/filepath"

	"example.com/idocdb/internal/atomicfile"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// folderTarget writes each parcel as a new file, which appears whole.
type folderTarget string

// ToFolder returns the target that writes files into a folder, which it creates with the first.
func ToFolder(path string) (Target, error) {
	path, err := filepath.Abs(path)
	return folderTarget(path), err
}

func (t folderTarget) String() string { return string(t) }

func (t folderTarget) Send(_ context.Context, p store.Parcel) Answer {
	state, detail := t.write(p)
	return Answer{State: state, Detail: detail}
}

func (t folderTarget) write(p store.Parcel) (store.Delivery, string) {
	path := filepath.Join(string(t), FileName(&record.Message{ID: p.ID, Name: p.Name}))
	if _, err := os.Lstat(path); err == nil {
		return store.Failed, path + " exists, and is left as it is; dispatch again for another name"
	}
	if err := os.MkdirAll(string(t), 0o777); err != nil {
		return store.Pending, err.Error()
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return store.Pending, err.Error()
	}
	defer file.Discard()
	if _, err := file.Write(p.Body); err != nil {
		return store.Pending, err.Error()
	}
	if err := file.CommitDurably(); err != nil {
		if _, absent := os.Lstat(path); absent != nil {
			return store.Pending, err.Error()
		}
		return store.Unknown, err.Error()
	}
	return store.Sent, path
}

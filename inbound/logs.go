package inbound

import (
	"context"
	"fmt"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/record"
)

// joinLog returns a log as a version of the stored one, if there is one, and cut into the same records.
func (r *run) joinLog(ctx context.Context, log *codec.Message, input record.Input) (*codec.Message, error) {
	warn := func(text string) {
		if input.Inspect.Warning != nil {
			input.Inspect.Warning(input.Name, input.Line+1, text)
		}
	}
	used := r.mappings.Load()
	joined, err := r.db.JoinLog(ctx, used.catalog, log)
	if joined.HasNamesake {
		warn("a stored log has this name and first line, but other text, so all records of this one are new; " +
			"if the file was edited, they are now stored twice, and `idocdb delete` removes one set")
	}
	if err != nil || joined.Recut == nil {
		return log, err
	}
	if joined.Recut.Pattern != log.Log.Pattern {
		warn(fmt.Sprintf("this log keeps the pattern that it was first loaded with, %s; to cut it anew, run `idocdb delete --type %s` and load it again",
			joined.Recut.Pattern, joined.Recut.Mapping))
	}
	again := input
	again.Encoding, again.Inspect = joined.Encoding, record.Inspector{}
	if log, err = used.set.ForLog(*joined.Recut).Open(again); err != nil || !log.IsLog() {
		return log, err
	}
	if joined, err = r.db.JoinLog(ctx, used.catalog, log); err == nil && joined.Recut != nil {
		err = fmt.Errorf("%s: another load has just changed how this log is read; load it again", input.Name)
	}
	return log, err
}

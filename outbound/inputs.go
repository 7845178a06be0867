package outbound

import (
	"context"

	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// Inputs returns what Export would write, as input for tuning or testing a mapping.
func Inputs(ctx context.Context, s *store.Store, sel store.Selection) record.Inputs {
	return series.Of(func(emit func(record.Input) error) error {
		_, err := Export(ctx, s, sel, yielder(emit), Options{})
		return err
	})
}

// yielder is a destination that yields each message once it is complete.
type yielder func(record.Input) error

func (y yielder) Create(m *record.Message) (record.Output, error) {
	return &yielded{message: m, yield: y}, nil
}

type yielded struct {
	pipeline.Spool
	message *record.Message
	yield   yielder
}

func (y *yielded) Commit() error {
	defer y.Close()
	return y.yield(y.Input(y.message))
}

func (y *yielded) Discard() { y.Close() }

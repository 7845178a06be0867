package outbound_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/outbound"
	"example.com/idocdb/store"
)

func validating(line string) outbound.Validator { return outbound.ValidateWith(line, nil, time.Minute) }

func showNothing(int64, string) error { return nil }

func TestWhatAValidatorsEndMeans(t *testing.T) {
	for name, c := range map[string]struct {
		line, want string
		stops      bool
	}{
		"it reads all":          {line: "test $(wc -c) -eq 1000000"},
		"it reads nothing":      {line: "true"},
		"it prints and accepts": {line: "cat; echo warning >&2"},
		"it leaves a process":   {line: "sleep 3 & true"},
		"it is silent":          {line: "exit 3", want: "refused it (exit status 3); correct"},
		"both streams":          {line: "echo one; echo two >&2; false", want: "(exit status 1): one two; correct"},
		"terminal codes":        {line: `printf 'a\033[2J\r\302\233b\233\342\200\256c'; false`, want: ": a [2J b\uFFFD c; correct"},
		"it prints a lot":       {line: "cat; false", want: ": " + strings.Repeat("x", 1000) + "…; correct"},
		"it crashes":            {line: "kill -9 $$", want: "no result (signal: killed)", stops: true},
		"it does not exist":     {line: "no-such-validator", want: "not found; correct its command", stops: true},
		"it is no program":      {line: "/dev/null", want: "(exit status 126)", stops: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			err := validating(c.line)(t.Context(), []byte(strings.Repeat("x", 1_000_000)))
			if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) || errors.Is(err, outbound.ErrNoVerdict) != c.stops {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestAValidatorThatHangsIsKilledWithItsChildren(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	late := filepath.Join(t.TempDir(), "late")
	err := outbound.ValidateWith(`(sleep 1; touch "$LATE") & wait`, append(os.Environ(), "LATE="+late), 100*time.Millisecond)(t.Context(), nil)
	if !errors.Is(err, outbound.ErrNoVerdict) || !strings.Contains(err.Error(), "within 100ms") {
		t.Errorf("got %v", err)
	}
	time.Sleep(1500 * time.Millisecond)
	if _, err := os.Stat(late); err == nil {
		t.Error("its child went on")
	}
}

func TestValidate(t *testing.T) {
	pgtest.Thorough(t)
	notSecond := validating("! grep '<DOCNUM>2<'")
	for name, c := range map[string]struct {
		options       outbound.DispatchOptions
		preview, want dispatchCounts
	}{
		"plainly":    {outbound.DispatchOptions{Validate: notSecond}, dispatchCounts{pending: 2, failed: 1}, dispatchCounts{sent: 2, failed: 1}},
		"no check":   {outbound.DispatchOptions{Validate: notSecond, NoCheck: true}, dispatchCounts{pending: 2, failed: 1}, dispatchCounts{sent: 2, failed: 1}},
		"in order":   {outbound.DispatchOptions{Validate: notSecond, InOrder: true}, dispatchCounts{pending: 1, failed: 1}, dispatchCounts{sent: 1, failed: 1, pending: 1}},
		"no verdict": {outbound.DispatchOptions{Validate: validating("exit 127")}, dispatchCounts{failed: 1}, dispatchCounts{failed: 1, pending: 2}},
	} {
		t.Run(name, func(t *testing.T) {
			db, r := newSlips(t, 3), newReceiver(t)
			preview := c.options
			preview.Preview = showNothing
			db.dispatch(r.target(), preview, c.preview)
			db.outboxIs("")
			db.dispatch(r.target(), c.options, c.want)
			if got := r.take(); len(got) != c.want.sent || strings.Contains(strings.Join(got, ""), secondSlip) {
				t.Errorf("sent %v", got)
			}
			if got := db.query("select detail from idocdb.outbox where state = 'failed'"); got != "the validator did not accept it" {
				t.Errorf("stored %q", got)
			}
			db.query("update slip.document set docnum = '9' where _doc = 2")
			db.dispatch(r.target(), outbound.DispatchOptions{Validate: notSecond, New: true}, dispatchCounts{sent: 3 - c.want.sent})
			db.dispatch(r.target(), outbound.DispatchOptions{Validate: validating("false")}, dispatchCounts{unchanged: 3})
		})
	}
}

func TestAValidatorGetsWhatIsSentWhileNoTableIsLocked(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 1), newReceiver(t)
	var got string
	options := outbound.DispatchOptions{SOAP: true, Set: map[string]string{"E1LINE/COUNT": "7"}, Preview: showNothing}
	options.Validate = func(_ context.Context, body []byte) error {
		db.query("begin; lock slip.document, slip.e1line, idocdb.outbox, idocdb.documents nowait; commit")
		got = string(body)
		return nil
	}
	db.dispatch(r.target(), options, dispatchCounts{pending: 1})
	if !strings.Contains(got, "Envelope") || !strings.Contains(got, "0007") {
		t.Errorf("a preview gave it %s", got)
	}
	options.Preview = nil
	db.dispatch(r.target(), options, dispatchCounts{sent: 1})
	r.got(got)
}

func TestAnInterruptDuringValidationLeavesItPending(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 1), newReceiver(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	options := outbound.DispatchOptions{Validate: func(ctx context.Context, _ []byte) error { interrupt(); return ctx.Err() }}
	if _, err := outbound.Dispatch(ctx, db.store, store.Selection{}, r.target(), options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	db.outboxIs("1:pending:0")
}

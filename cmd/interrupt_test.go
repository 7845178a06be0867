package cmd_test

import (
	"context"
	"io"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/idocdb/cmd"
)

func TestInterruptEndsReading(t *testing.T) {
	const order = "../examples/orders/order-4711.xml"
	pipe := filepath.Join(t.TempDir(), "pipe") // that nobody writes to
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	for _, args := range [][]string{{"diff", order, order}, {"diff", pipe, order}, {"split", "--start", "^<", pipe}} {
		var stderr strings.Builder
		if status := cmd.Run(ctx, args, nil, io.Discard, &stderr, cmd.Options{}); status != 2 || !strings.Contains(stderr.String(), "interrupted") {
			t.Errorf("%s: status %d: %s", args, status, &stderr)
		}
	}
}

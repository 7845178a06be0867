package inbound_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/store"
)

func TestIntakeTimesOutIfTheDatabaseDoesNotAnswer(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	var gate sync.RWMutex
	s, err := store.Open(t.Context(), pgtest.Behind(t, db.url, &gate), store.Options{})
	db.check(err)
	defer s.Close()
	intake, err := inbound.NewIntake(t.Context(), s, inbound.Options{})
	db.check(err)
	defer intake.Close()
	message := note(1, "patient")
	input := inbound.Bytes("in.xml", []byte(message))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()

	intake.SetTimeout(50 * time.Millisecond)
	gate.Lock()
	_, err = intake.Receive(ctx, input, nil)
	gate.Unlock()
	if err == nil || err.Error() != "the database does not answer" {
		t.Fatalf("got %v", err)
	}
	intake.SetTimeout(time.Minute)
	if receipt, err := intake.Receive(ctx, input, nil); err != nil || receipt.Stored != 1 {
		t.Errorf("got %+v, %v", receipt, err)
	}
}

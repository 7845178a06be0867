package pg

import (
	"context"
	"slices"
	"time"
)

// InTurn calls work once no other process is working on the destination.
//
// The turn is a transaction that holds an advisory lock and nothing else, so that it blocks no maintenance and passes through
// a pooler. Work needs a second connection. If the pool or the pooler has none, it runs without the lock: the turn only
// keeps two runs from splitting the documents between them, and it is the Outbox that keeps them from sending one twice.
func (o *Outbox) InTurn(ctx context.Context, work func() error) error {
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		if done, err := o.tryTurn(ctx, work); done || err != nil {
			return err
		}
		if !sleep(ctx, pause) { // a waiter holds no connection
			return ctx.Err()
		}
	}
}

func (o *Outbox) tryTurn(ctx context.Context, work func() error) (done bool, _ error) {
	select {
	case o.db.turns <- struct{}{}:
		defer func() { <-o.db.turns }()
	case <-ctx.Done():
		return false, ctx.Err()
	}
	var isFree bool
	err := o.db.session(ctx, func(tx *transaction) {
		tryLock := `select pg_try_advisory_xact_lock(hashtext('idocdb outbox'), hashtext(` + literal(o.destination) + `))`
		isFree = slices.Contains(tx.ask(beginWriting, noTimeouts, tryLock), true)
		if done = isFree && tx.send() && o.db.hasSpareConnection(ctx); done {
			tx.fail(work())
		}
	})
	if err != nil || done || !isFree {
		return done, err
	}
	return true, work()
}

// hasSpareConnection reports whether another connection reaches the server. Since everyone
// who takes a turn asks this first, the turns never hold all the connections of a pool or a pooler.
func (db *DB) hasSpareConnection(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	return db.pool.Stat().MaxConns() > 1 && db.pool.Ping(ctx) == nil
}

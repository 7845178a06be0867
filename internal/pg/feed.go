package pg

import (
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/idocdb/record"
)

// Every writer puts its changes into idocdb.pending_changes. A trigger numbers them when the transaction commits.

// addToFeed returns the statement that adds a relation of ids and mappings to the feed. No array grows with the number of documents.
func addToFeed(relation string, kind record.ChangeKind) string {
	return fmt.Sprintf(`insert into idocdb.pending_changes
		select array_agg(id order by id), array_agg(mapping order by id), array_agg(%s::text) from %s changed (id, mapping)
		group by id / 10000 order by id / 10000`, literal(string(kind)), relation)
}

// Changes returns the first entries of the feed after a position. A negative position is before the oldest entry.
func (db *DB) Changes(ctx context.Context, after int64, limit int) (changes []record.Change, err error) {
	err = db.retry(ctx, func(tx *transaction) {
		collect(&changes, tx.query(`
			select seq, document, mapping, kind, at from idocdb.changes
			where seq > $1 and ($1 < 0 or idocdb.check_position($1)) order by seq limit $2`, after, limit))
	})
	const noDataFound = "P0002"
	if failure := serverError(err); failure.Code == noDataFound {
		err = &record.PrunedError{Message: failure.Message}
	}
	return changes, err
}

// Follow yields the pages of the feed that follow a position, and then waits for more. It ends with an error.
func (db *DB) Follow(ctx context.Context, after int64) iter.Seq2[[]record.Change, error] {
	const changesAtOnce = 1000
	return func(yield func([]record.Change, error) bool) {
		l := listener{db: db}
		defer l.close()
		for after := after; ; {
			page, err := db.Changes(ctx, after, changesAtOnce)
			switch {
			case err == nil && len(page) == 0:
				l.wait(ctx)
			case !yield(page, err) || err != nil:
				return
			default:
				after = page[len(page)-1].Seq
			}
		}
	}
}

// A listener waits for entries of the feed.
type listener struct {
	db   *DB
	conn *pgx.Conn // nil until it listens
	// polls is set where LISTEN cannot work: on a standby, or behind a pooler, which would keep it on a session that others use.
	polls bool
}

// wait returns when the feed may have grown since the last call returned, or when ctx is done.
func (l *listener) wait(ctx context.Context) {
	const pollEvery, lookAnyway = time.Second, 30 * time.Second // the second also finds a connection that is dead
	if l.conn == nil {
		if l.polls || l.listen(ctx) != nil {
			sleep(ctx, pollEvery)
		}
		return
	}
	ctx, cancel := context.WithTimeout(ctx, lookAnyway)
	defer cancel()
	if _, err := l.conn.WaitForNotification(ctx); err != nil {
		l.close()
	}
}

// listen takes a connection out of the pool, whose hooks may have supplied the password or set the role.
func (l *listener) listen(ctx context.Context) error {
	return l.db.pool.AcquireFunc(ctx, func(c *pgxpool.Conn) error {
		direct, err := isDirect(ctx, c)
		if l.polls = err == nil && !direct; direct {
			if _, err = c.Exec(ctx, "listen idocdb_changes"); err == nil {
				l.conn = c.Hijack()
			}
		}
		return err
	})
}

func (l *listener) close() {
	if l.conn != nil {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = l.conn.Close(ctx)
		l.conn = nil
	}
}

package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"golang.org/x/sync/errgroup"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/testtools/ordergen"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

const clients = 16

// service posts single orders, and compares that with a baseline that inserts their finished
// rows: no HTTP, no parsing, no identities and no originals.
func (b *bench) service() {
	g := ordergen.New(ordergen.Options{})
	messages := make([][]byte, b.documents)
	for i := range messages {
		messages[i] = g.Packet(1)
	}
	var p99 time.Duration
	var memory [2]int64
	t := b.medians(func() []time.Duration {
		_, _, memory[0] = b.post(messages[:len(messages)/4])
		var took time.Duration
		took, p99, memory[1] = b.post(messages)
		return []time.Duration{took, b.insertBaseline(oneByOne), p99, b.insertBaseline(pipelined)}
	})
	rate := func(took time.Duration) float64 { return float64(b.documents) / took.Seconds() }
	b.printf("%d clients post %.0f documents a second: %.2f × the rate of INSERTs (%.0f); p99 %.1f ms",
		clients, rate(t[0]), rate(t[0])/rate(t[1]), rate(t[1]), t[2].Seconds()*1000)
	b.printf("%.2f × the rate of INSERTs that are sent in one round trip for each document (%.0f)", rate(t[0])/rate(t[3]), rate(t[3]))
	b.printf("peak memory %d MiB after a quarter of them, %d MiB after all", memory[0]>>20, memory[1]>>20)
}

// inParallel has the clients share n calls, and returns how long they took in all and the 99th percentile of one.
func (b *bench) inParallel(n int, call func(client, i int) error) (took, p99 time.Duration) {
	var group errgroup.Group
	var next atomic.Int64
	times := make([]time.Duration, n)
	start := time.Now()
	for client := range clients {
		group.Go(func() error {
			for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
				began := time.Now()
				if err := call(client, i); err != nil {
					return err
				}
				times[i] = time.Since(began)
			}
			return nil
		})
	}
	b.check(group.Wait())
	took = time.Since(start)
	if n == 0 {
		return took, 0
	}
	slices.Sort(times)
	return took, times[n*99/100]
}

var serving = regexp.MustCompile(`url=(\S+)`)

func (b *bench) post(messages [][]byte) (took, p99 time.Duration, memory int64) {
	b.dropSchemas()
	command := b.command("serve", "-m", b.mapping.File, "--listen", "127.0.0.1:0")
	log, err := command.StderrPipe()
	if !b.check(err) || !b.check(command.Start()) {
		return 1, 0, 0
	}
	defer func() {
		memory = peakMemory(command.Process.Pid)
		b.check(command.Process.Signal(os.Interrupt))
		b.check(command.Wait())
	}()
	first, _ := bufio.NewReader(log).ReadString('\n')
	go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the process
	url := serving.FindStringSubmatch(first)
	if url == nil {
		b.check(fmt.Errorf("serve: %s", first))
		return 1, 0, 0
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients, WriteBufferSize: 64 << 10}}
	defer client.CloseIdleConnections()
	took, p99 = b.inParallel(len(messages), func(_, i int) error {
		response, err := client.Post(url[1]+"inbound", "text/xml", bytes.NewReader(messages[i]))
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if _, err = io.Copy(io.Discard, response.Body); response.StatusCode != http.StatusOK {
			return fmt.Errorf("the service answered %s", response.Status)
		}
		return err
	})
	return took, p99, 0
}

// insertBaseline stores the rows that the service has stored again: a transaction for each document, a prepared INSERT for each row.
func (b *bench) insertBaseline(insert func(context.Context, *pgconn.PgConn, *pg.Document) error) time.Duration {
	documents := b.storedRows()
	b.createBaselineTables()
	connections := make([]*pgconn.PgConn, clients)
	for i := range connections {
		conn, err := pgx.Connect(b.ctx, b.url())
		if !b.check(err) {
			return 1
		}
		defer conn.Close(b.ctx)
		connections[i] = conn.PgConn()
		for _, t := range b.mapping.Tables {
			values := []string{"$1", "$2", "$3"}
			for range t.Columns {
				values = append(values, fmt.Sprintf("$%d", len(values)+1))
			}
			_, err := connections[i].Prepare(b.ctx, t.Name, fmt.Sprintf("insert into baseline.%s values (%s)", t.Name, strings.Join(values, ", ")), nil)
			b.check(err)
		}
	}
	took, _ := b.inParallel(len(documents), func(client, i int) error { return insert(b.ctx, connections[client], documents[i]) })
	return took
}

func oneByOne(ctx context.Context, conn *pgconn.PgConn, d *pg.Document) error {
	if err := conn.Exec(ctx, "begin").Close(); err != nil {
		return err
	}
	for _, row := range d.Rows {
		if _, err := conn.ExecPrepared(ctx, d.Mapping.Tables[row.Table].Name, parameters(d.ID, row), nil, nil).Close(); err != nil {
			return err
		}
	}
	return conn.Exec(ctx, "commit").Close()
}

func pipelined(ctx context.Context, conn *pgconn.PgConn, d *pg.Document) error {
	var batch pgconn.Batch // one implicit transaction
	for _, row := range d.Rows {
		batch.ExecPrepared(d.Mapping.Tables[row.Table].Name, parameters(d.ID, row), nil, nil)
	}
	return conn.ExecBatch(ctx, &batch).Close()
}

func parameters(document int64, row record.Row) [][]byte {
	values := [][]byte{fmt.Append(nil, document), fmt.Append(nil, row.Seq), fmt.Append(nil, row.Parent)}
	for _, value := range row.Values {
		values = append(values, nil)
		if value.Valid {
			values[len(values)-1] = []byte(value.Text)
		}
	}
	return values
}

func (b *bench) storedRows() (documents []*pg.Document) {
	s, err := store.Open(b.ctx, b.url(), store.Options{})
	if !b.check(err) {
		return nil
	}
	defer s.Close()
	for batch, err := range pg.Of(s).Read(b.ctx, pg.Query{}) {
		b.check(err)
		documents = append(documents, batch...)
	}
	return documents
}

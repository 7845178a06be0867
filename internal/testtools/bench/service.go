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
	var memory [2]int64
	t := b.medians(func() []time.Duration {
		_, _, memory[0] = b.post(messages[:len(messages)/4])
		var took, p99 time.Duration
		took, p99, memory[1] = b.post(messages)
		return []time.Duration{took, b.insertBaseline(oneByOne), p99, b.insertBaseline(pipelined)}
	})
	rate := func(took time.Duration) float64 { return float64(b.documents) / took.Seconds() }
	printf("%d clients post %.0f documents a second: %.2f × the rate of INSERTs (%.0f); p99 %.1f ms",
		clients, rate(t[0]), rate(t[0])/rate(t[1]), rate(t[1]), t[2].Seconds()*1000)
	printf("%.2f × the rate of INSERTs that are sent in one round trip for each document (%.0f)", rate(t[0])/rate(t[3]), rate(t[3]))
	printf("peak memory %d MiB after a quarter of them, %d MiB after all", memory[0]>>20, memory[1]>>20)
}

// inParallel has the clients share n calls, and returns how long they took in all and the 99th percentile of one.
func inParallel(n int, call func(client, i int) error) (took, p99 time.Duration) {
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
	check(group.Wait())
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
	log := must(command.StderrPipe())
	check(command.Start())
	defer func() {
		check(command.Process.Signal(os.Interrupt))
		check(command.Wait())
	}()
	first, _ := bufio.NewReader(log).ReadString('\n')
	go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the process
	url := serving.FindStringSubmatch(first)
	if url == nil {
		check(fmt.Errorf("serve: %s", first))
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients, WriteBufferSize: 64 << 10}}
	defer client.CloseIdleConnections()
	took, p99 = inParallel(len(messages), func(_, i int) error {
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
	return took, p99, peakMemory(command.Process.Pid)
}

// insertBaseline stores the rows that the service has stored again: a transaction for each document, a prepared INSERT for each row.
func (b *bench) insertBaseline(insert func(context.Context, *pgconn.PgConn, *pg.Document) error) time.Duration {
	documents := b.storedRows()
	b.createBaselineTables()
	connections := make([]*pgconn.PgConn, clients)
	for i := range connections {
		conn := must(pgx.Connect(b.ctx, b.url))
		defer conn.Close(b.ctx)
		connections[i] = conn.PgConn()
		for _, t := range b.mapping.Tables {
			values := []string{"$1", "$2", "$3"}
			for range t.Columns {
				values = append(values, fmt.Sprintf("$%d", len(values)+1))
			}
			must(connections[i].Prepare(b.ctx, t.Name, fmt.Sprintf("insert into baseline.%s values (%s)", t.Name, strings.Join(values, ", ")), nil))
		}
	}
	took, _ := inParallel(len(documents), func(client, i int) error { return insert(b.ctx, connections[client], documents[i]) })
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
	s := must(store.Open(b.ctx, b.url, store.Options{}))
	defer s.Close()
	for batch, err := range pg.Of(s).Read(b.ctx, pg.Query{}) {
		check(err)
		documents = append(documents, batch...)
	}
	return documents
}

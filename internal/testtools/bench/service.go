package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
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
	r := b.medians(
		func() result { return b.post(messages[:(len(messages)+3)/4]) }, func() result { return b.post(messages) },
		func() result { return b.insert(oneByOne) }, func() result { return b.insert(pipelined) })
	quarter, all, single, batched := r[0], r[1], r[2], r[3]
	rate := func(r result) float64 { return float64(b.documents) / r.seconds }
	fmt.Printf("  %d clients post %.0f documents a second: %.2f × the rate of INSERTs (%.0f); p99 %.1f ms\n",
		clients, rate(all), rate(all)/rate(single), rate(single), all.p99)
	fmt.Printf("  %.2f × the rate of INSERTs that are sent in one round trip for each document (%.0f)\n", rate(all)/rate(batched), rate(batched))
	fmt.Printf("  peak memory %d MiB after a quarter of them, %d MiB after all\n", quarter.memory, all.memory)
}

// inParallel has the clients share n calls.
func inParallel(n int, call func(client, i int) error) result {
	var group errgroup.Group
	var next atomic.Int64
	times := make([]float64, n)
	start := time.Now()
	for client := range clients {
		group.Go(func() (err error) {
			for i := int(next.Add(1) - 1); i < n && err == nil; i = int(next.Add(1) - 1) {
				began := time.Now()
				err = call(client, i)
				times[i] = time.Since(began).Seconds() * 1000
			}
			return err
		})
	}
	check(group.Wait())
	return result{seconds: time.Since(start).Seconds(), p99: percentile(times, 99)}
}

func (b *bench) post(messages [][]byte) result {
	b.sql(dropSchemas)
	command := b.command("serve", "-m", b.mapping.File, "--listen", "127.0.0.1:0")
	log := must(command.StderrPipe())
	check(command.Start())
	defer func() {
		check(command.Process.Signal(os.Interrupt))
		check(command.Wait())
	}()
	first, _ := bufio.NewReader(log).ReadString('\n')
	go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the process
	_, rest, isServing := strings.Cut(first, "url=")
	expect("serving, after "+first, isServing, true)
	url := strings.Fields(rest)[0] + "inbound"
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients, WriteBufferSize: 64 << 10}}
	defer client.CloseIdleConnections()
	r := inParallel(len(messages), func(_, i int) error {
		response, err := client.Post(url, "text/xml", bytes.NewReader(messages[i]))
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if _, err = io.Copy(io.Discard, response.Body); response.StatusCode != http.StatusOK {
			return fmt.Errorf("the service answered %s", response.Status)
		}
		return err
	})
	r.memory = peakMemory(command)
	return r
}

// insert stores the rows that the service has stored again: a transaction for each document, a prepared INSERT for each row.
func (b *bench) insert(send func(context.Context, *pgconn.PgConn, *pg.Document) error) result {
	s := must(store.Open(b.ctx, b.url, store.Options{}))
	defer s.Close()
	var stored []*pg.Document
	for batch, err := range pg.Of(s).Read(b.ctx, pg.Query{}) {
		stored = append(stored, must(batch, err)...)
	}
	b.sql(baselineTables(b.mapping))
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
	return inParallel(len(stored), func(client, i int) error { return send(b.ctx, connections[client], stored[i]) })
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

package main

import (
	"bufio"
	"bytes"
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
	r := b.medians(func() result { return b.post(messages[:(len(messages)+3)/4]) }, func() result { return b.post(messages) }, b.insert)
	quarter, all, baseline := r[0], r[1], r[2]
	rate := func(r result) float64 { return float64(b.documents) / r.seconds }
	fmt.Printf("  %d clients post %.0f documents a second: %.2f × the rate of INSERTs (%.0f); p99 %.1f ms\n",
		clients, rate(all), rate(all)/rate(baseline), rate(baseline), all.p99)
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

// insert stores the rows that the service has stored again: a transaction and a round trip for each document, a prepared INSERT for each row.
func (b *bench) insert() result {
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
	return inParallel(len(stored), func(client, i int) error {
		var batch pgconn.Batch // one implicit transaction
		for _, row := range stored[i].Rows {
			batch.ExecPrepared(b.mapping.Tables[row.Table].Name, parameters(stored[i].ID, row), nil, nil)
		}
		return connections[client].ExecBatch(b.ctx, &batch).Close()
	})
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

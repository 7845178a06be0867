package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"example.com/idocdb/internal/testtools/ordergen"
	"example.com/idocdb/metadata"
)

// An input is a folder of documents, with the mapping to load them.
type input struct {
	folder    string
	documents int
	mapping   *metadata.Mapping
	setup     string // SQL to run before a load
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

// folder returns a folder of numbered files of any size, writing it on first use.
func (b *bench) folder(name string, files int, write func(w io.Writer, number int)) string {
	if os.Mkdir(b.path(name), 0o755) == nil {
		for number := range files {
			file := must(os.Create(b.path(fmt.Sprintf("%s/%07d.xml", name, number))))
			w := bufio.NewWriter(file)
			write(w, number)
			check(errors.Join(w.Flush(), file.Close()))
		}
		syscall.Sync()
	}
	return b.path(name)
}

// edited returns a folder with a changed copy of each file in another.
func (b *bench) edited(name, from string, edit func(w io.Writer, number int, text string)) string {
	files := must(filepath.Glob(from + "/*"))
	return b.folder(name, len(files), func(w io.Writer, number int) { edit(w, number, string(must(os.ReadFile(files[number])))) })
}

func (b *bench) orders(name string, options ordergen.Options, count, perFile int) input {
	g := ordergen.New(options)
	return input{documents: count, mapping: b.mapping, folder: b.folder(name, (count+perFile-1)/perFile, func(w io.Writer, number int) {
		fmt.Fprint(w, ordergen.Head)
		for range min(perFile, count-number*perFile) {
			fmt.Fprintf(w, "%s", g.Order())
		}
		fmt.Fprint(w, ordergen.Tail)
	})}
}

const perPacket = 500

func (b *bench) regular() input {
	return b.orders("packets", ordergen.Options{}, b.documents, perPacket)
}
func (b *bench) singles() input { return b.orders("files", ordergen.Options{}, b.documents, 1) }

func (b *bench) infer(samples string) *metadata.Mapping {
	run(b.command("infer", "--out", samples+"-mapping", samples))
	return must(metadata.Load([]string{samples + "-mapping"}, metadata.Options{}))[0]
}

// regularWith returns the regular orders under a changed mapping.
func (b *bench) regularWith(changed *metadata.Spec) input {
	in, file := b.regular(), b.path("changed.yaml")
	check(os.WriteFile(file, []byte(changed.YAML()), 0o644))
	in.mapping = must(metadata.Load([]string{file}, metadata.Options{}))[0]
	return in
}

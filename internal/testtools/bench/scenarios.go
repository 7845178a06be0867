package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/idocdb/internal/testtools/ordergen"
	"example.com/idocdb/metadata"
)

var scenarios = []struct {
	name string
	run  func(*bench)
}{
	{"packets", (*bench).packets},
	{"files", func(b *bench) {
		b.againstCopy("one document a file", b.orders("files", ordergen.Options{}, b.documents, 1))
	}},
	{"ubl", (*bench).ubl},
	{"apply", (*bench).apply},
	{"shapes", (*bench).shapes},
	{"into", func(b *bench) { b.into("orders and items", "", "E1EDP01"); b.into("all tables") }},
	{"flat", (*bench).flat},
	{"service", (*bench).service},
	{"memory", (*bench).memory},
}

// againstCopy loads and exports an input, and returns how many seconds the two took together.
func (b *bench) againstCopy(what string, in input) float64 {
	r := b.medians(b.ingest(in), b.export, func() result { return b.copyOut(in.mapping) }, func() result { return b.copyIn(in.mapping) })
	compare("ingest, "+what, r[0], "COPY FROM", r[3].seconds)
	compare("export, "+what, r[1], "COPY TO", r[2].seconds)
	return r[0].seconds + r[1].seconds
}

// against loads and exports two inputs.
func (b *bench) against(what string, in input, other string, base input) {
	r := b.medians(b.ingest(base), b.export, b.ingest(in), b.export)
	compare("ingest, "+what, r[2], other, r[0].seconds)
	compare("export, "+what, r[3], other, r[1].seconds)
}

func (b *bench) packets() {
	both := b.againstCopy("packets of 500", b.regular())
	compare("reselect", b.medians(b.idocdb("reselect", "-m", b.mapping.File, b.regular().folder))[0], "ingest plus export", both)
}

// ubl has invoices that need the residue for a comment and stray blanks, as real ones do.
func (b *bench) ubl() {
	g, byHand := ordergen.New(ordergen.Options{Indented: true}), strings.NewReplacer("<cac:TaxTotal>", "<!-- VAT --><cac:TaxTotal>", "</cac:Price>", "</cac:Price>  ")
	folder := b.folder("ubl", b.documents, func(w io.Writer, _ int) { fmt.Fprint(w, byHand.Replace(string(g.Invoice()))) })
	in, out := input{folder: folder, documents: b.documents, mapping: b.infer(folder)}, b.path("out")
	b.againstCopy("one invoice a file", in)
	after := func(prepare func(), args ...string) step {
		return func() result { prepare(); return b.idocdb(args...)() }
	}
	empty := func() { check(os.RemoveAll(out)) }
	r := b.medians(after(func() { b.sql(dropSchemas) }, "ingest", "--evolve", folder), b.ingest(in),
		b.idocdb("reselect", "-m", in.mapping.File, folder), b.idocdb("tune", "-m", in.mapping.File, folder),
		b.idocdb("ingest", "--evolve", folder), b.idocdb("ingest", folder),
		after(empty, "dispatch", "--all", "--to", out), after(empty, "export", "--all", "--out", out))
	compare("ingest --evolve, first time", r[0], "ingest", r[1].seconds)
	compare("reselect", r[2], "ingest", r[1].seconds)
	compare("tune", r[3], "ingest", r[1].seconds)
	compare("ingest --evolve, nothing new", r[4], "ingest of the same", r[5].seconds)
	compare("dispatch to a folder", r[6], "export --out", r[7].seconds)
}

// apply gives the items' quantity another type.
func (b *bench) apply() {
	changed := b.mapping.Spec()
	changed.Find("E1EDP01/MENGE").Format = "text"
	r := b.medians(b.ingest(b.regular()), b.export, b.idocdb("apply", "-m", b.regularWith(changed).mapping.File))
	compare("one type change", r[2], "ingest plus export", r[0].seconds+r[1].seconds)
}

func (b *bench) shapes() {
	const segmentsPerItem = 5
	oneDocument := func(segments int) input {
		return b.orders(fmt.Sprint(segments), ordergen.Options{Items: segments / segmentsPerItem}, 1, 1)
	}
	b.against("200,000 segments in one", oneDocument(200_000), "50,000", oneDocument(50_000))

	wide := b.mapping.Spec()
	for i := len(b.mapping.Tables); i < 200; i++ {
		wide.Root.Children = append(wide.Root.Children, &metadata.ElementSpec{
			Name: fmt.Sprintf("Z1SEG%03d", i), Table: fmt.Sprintf("z1seg%03d", i), Children: []*metadata.ElementSpec{{Name: "ZTEXT", Format: "text"}},
		})
	}
	b.against("mapping of 200 tables", b.regularWith(wide), "regular", b.regular())
}

// into gives the tables at some paths, or else all, a target with a generated key, an indexed foreign key, and numbers of a fixed scale.
func (b *bench) into(what string, paths ...string) {
	spec, setup := b.mapping.Spec(), "create schema app;"
	for _, t := range b.mapping.Tables {
		if paths != nil && !slices.Contains(paths, t.Element.Path) {
			continue
		}
		spec.Find(t.Element.Path).Into = "app." + t.Name
		setup += "create table app." + t.Name + " (id bigserial primary key"
		for _, c := range t.Columns {
			setup += ", " + c.Name + " " + strings.Replace(string(c.Type), "numeric", "numeric(18, 3)", 1)
		}
		if setup += ");"; t.Parent != nil {
			setup += fmt.Sprintf("alter table app.%s add parent bigint references app.%s; create index on app.%[1]s (parent);", t.Name, t.Parent.Name)
		}
	}
	in := b.regularWith(spec)
	in.setup = setup
	b.against(what+" in targets", in, "our own", b.regular())
}

// flat has idocdb convert the orders, under a mapping with widths like SAP's.
func (b *bench) flat() {
	spec := b.mapping.Spec()
	for _, e := range b.mapping.Elements {
		if e.Column != nil {
			spec.Find(e.Path).Width = ordergen.Width(e.Name)
		}
	}
	in := b.regularWith(spec)
	b.ingest(in)()
	in.folder = b.path("flat")
	run(b.command("export", "--all", "--format", "flat", "--out", in.folder))
	b.againstCopy("padded to their fields", in)

	files := must(filepath.Glob(in.folder + "/*"))
	in.folder = b.folder("padded", len(files), func(w io.Writer, number int) {
		for line := range strings.Lines(string(must(os.ReadFile(files[number])))) {
			length := 1063
			if strings.HasPrefix(line, "EDI_DC40") {
				length = 524
			}
			fmt.Fprintf(w, "%-*s\n", length, strings.TrimSuffix(line, "\n"))
		}
	})
	b.againstCopy("padded to 1063", in)
}

func (b *bench) memory() {
	size := 6 * b.documents
	in := b.orders("large", ordergen.Options{}, size, size)
	show := func(what string, r result) {
		fmt.Printf("  %-34s %6.2f s  %d MiB, %.0f documents a second\n", fmt.Sprintf("%s, %d in one packet", what, size), r.seconds, r.memory, float64(size)/r.seconds)
	}
	show("ingest", b.ingest(in)())
	show("export", b.export())
}

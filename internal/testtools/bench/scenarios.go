package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"example.com/idocdb/internal/testtools/ordergen"
	"example.com/idocdb/metadata"
)

const perPacket = 500

func (b *bench) regular() string {
	return b.generate("packets", ordergen.Options{}, b.documents, perPacket)
}

// compareWithCopy loads and exports a folder, and returns how long the two took together.
func (b *bench) compareWithCopy(what, mapping, folder string) time.Duration {
	t := b.medians(func() []time.Duration {
		return []time.Duration{b.ingest(mapping, folder, b.documents).time, b.idocdb("export", "--all").time, b.copyOutBaseline(), b.copyInBaseline()}
	})
	compare("ingest, "+what, t[0], "COPY FROM", t[3])
	compare("export, "+what, t[1], "COPY TO", t[2])
	return t[0] + t[1]
}

func (b *bench) packets() {
	both := b.compareWithCopy("packets of 500", b.mapping.File, b.regular())
	t := b.medians(func() []time.Duration {
		return []time.Duration{b.idocdb("reselect", "-m", b.mapping.File, b.regular()).time}
	})
	compare("reselect", t[0], "ingest plus export", both)
}

func (b *bench) files() {
	b.compareWithCopy("one document a file", b.mapping.File, b.generate("files", ordergen.Options{}, b.documents, 1))
}

func (b *bench) ubl() {
	folder, g := b.path("ubl"), ordergen.New(ordergen.Options{Indented: true})
	check(os.Mkdir(folder, 0o755))
	for i := range b.documents {
		check(os.WriteFile(filepath.Join(folder, fmt.Sprintf("%07d.xml", i)), g.Invoice(), 0o644))
	}
	syscall.Sync()
	defer func(orders *metadata.Mapping) { b.mapping = orders }(b.mapping)
	b.infer(folder)
	b.compareWithCopy("one invoice a file", b.mapping.File, folder)
}

// apply gives the items' quantity another type.
func (b *bench) apply() {
	changed := b.mapping.Spec()
	changed.Find("E1EDP01/MENGE").Format = "text"
	check(os.WriteFile(b.path("changed.yaml"), []byte(changed.YAML()), 0o644))
	t := b.medians(func() []time.Duration {
		both := b.ingest(b.mapping.File, b.regular(), b.documents).time + b.idocdb("export", "--all").time
		return []time.Duration{b.idocdb("apply", "-m", b.path("changed.yaml")).time, both}
	})
	compare("one type change", t[0], "ingest plus export", t[1])
}

// diff compares the orders with copies as a new system might write them: each with another time, and some or all with quantities in another format.
func (b *bench) diff() {
	old := b.generate("files", ordergen.Options{}, b.documents, 1)
	files := must(os.ReadDir(old))
	creationTime, quantity := regexp.MustCompile(`<CRETIM>\d+`), regexp.MustCompile(`\.000</MENGE>`)
	for _, every := range []int{20, 1} {
		changed := b.path(fmt.Sprint("changed", every))
		check(os.Mkdir(changed, 0o755))
		for i, file := range files {
			text := must(os.ReadFile(filepath.Join(old, file.Name())))
			if text = creationTime.ReplaceAll(text, []byte("<CRETIM>235959")); i%every == 0 {
				text = quantity.ReplaceAll(text, []byte("</MENGE>"))
			}
			check(os.WriteFile(filepath.Join(changed, file.Name()), text, 0o644))
		}
		var memory int64
		t := b.medians(func() []time.Duration {
			used := b.idocdb("diff", old, changed, "--pair-by", "DOCNUM", "--ignore", "CRETIM")
			memory = max(memory, used.memory)
			return []time.Duration{used.time, b.idocdb("reselect", "-m", b.mapping.File, old).time}
		})
		compare(fmt.Sprintf("%d%% differ, in %d MiB", 100/every, memory>>20), t[0], "reselect of one folder", t[1])
	}
}

func (b *bench) xmltable() {
	b.ingest(b.mapping.File, b.regular(), b.documents)
	b.copyOutBaseline()
	baseline := b.copyInBaseline()
	b.createBaselineTables()
	took := b.timePsql(xmltableLoad(b.mapping, b.regular()))
	if differing := b.psql(b.forTables("select 'NAME' where (select count(*) from baseline.NAME) <> (select count(*) from orders05.NAME);")); differing != "" {
		check(fmt.Errorf("XMLTABLE loaded other rows into %s", differing))
	}
	compare("XMLTABLE load, one run", took, "COPY FROM", baseline)
}

// variant compares loading and exporting other input, or with another mapping, to the regular case.
func (b *bench) variant(what, mapping, folder string) {
	t := b.medians(func() []time.Duration {
		return []time.Duration{
			b.ingest(b.mapping.File, b.regular(), b.documents).time, b.idocdb("export", "--all").time,
			b.ingest(mapping, folder, b.documents).time, b.idocdb("export", "--all").time,
		}
	})
	compare("ingest, "+what, t[2], "regular", t[0])
	compare("export, "+what, t[3], "regular", t[1])
}

func (b *bench) styles() {
	b.variant("indented", b.mapping.File, b.generate("indented", ordergen.Options{Indented: true}, b.documents, perPacket))
	b.variant("a residue in each", b.mapping.File, b.generate("irregular", ordergen.Options{Irregular: true}, b.documents, perPacket))
}

func (b *bench) shapes() {
	const segmentsPerItem = 5
	oneDocument := func(segments int) []time.Duration {
		folder := b.generate(fmt.Sprint(segments), ordergen.Options{Items: segments / segmentsPerItem}, 1, 1)
		return b.medians(func() []time.Duration {
			return []time.Duration{b.ingest(b.mapping.File, folder, 1).time, b.idocdb("export", "--all").time}
		})
	}
	large, larger := oneDocument(50_000), oneDocument(200_000)
	compare("ingest, 200,000 segments in one", larger[0], "50,000", large[0])
	compare("export, 200,000 segments in one", larger[1], "50,000", large[1])

	wide := b.mapping.Spec()
	for i := len(b.mapping.Tables); i < 200; i++ {
		wide.Root.Children = append(wide.Root.Children, &metadata.ElementSpec{
			Name: fmt.Sprintf("Z1SEG%03d", i), Table: fmt.Sprintf("z1seg%03d", i), Children: []*metadata.ElementSpec{{Name: "ZTEXT", Format: "text"}},
		})
	}
	check(os.WriteFile(b.path("wide.yaml"), []byte(wide.YAML()), 0o644))
	b.variant("mapping of 200 tables", b.path("wide.yaml"), b.regular())
}

// flat has idocdb convert the orders, under a mapping with widths like SAP's.
func (b *bench) flat() {
	spec := b.mapping.Spec()
	for _, e := range b.mapping.Elements {
		if e.Column != nil {
			spec.Find(e.Path).Width = ordergen.Width(e.Name)
		}
	}
	mapping, folder := b.path("flat.yaml"), b.path("flat")
	check(os.WriteFile(mapping, []byte(spec.YAML()), 0o644))
	b.ingest(mapping, b.regular(), b.documents)
	b.idocdb("export", "--all", "--format", "flat", "--out", folder)
	b.compareWithCopy("padded to their fields", mapping, folder)

	files := must(filepath.Glob(filepath.Join(folder, "*")))
	for _, file := range files {
		text := must(os.ReadFile(file))
		var padded []byte
		for line := range strings.Lines(string(text)) {
			length := 1063
			if strings.HasPrefix(line, "EDI_DC40") {
				length = 524
			}
			padded = fmt.Appendf(padded, "%-*s\n", length, strings.TrimSuffix(line, "\n"))
		}
		check(os.WriteFile(file, padded, 0o644))
	}
	syscall.Sync()
	b.compareWithCopy("padded to 1063", mapping, folder)
}

func (b *bench) memory() {
	sizes := []int{60_000}
	if b.huge {
		sizes = append(sizes, 600_000)
	}
	for _, documents := range sizes {
		folder := b.generate("large", ordergen.Options{}, documents, documents)
		show := func(what string, used usage) {
			printf("%-34s %6.2f s  %d MiB, %.0f documents a second",
				fmt.Sprintf("%s, %d in one packet", what, documents), used.time.Seconds(), used.memory>>20, float64(documents)/used.time.Seconds())
		}
		show("ingest", b.ingest(b.mapping.File, folder, documents))
		show("export", b.idocdb("export", "--all"))
		check(os.RemoveAll(folder))
	}
}

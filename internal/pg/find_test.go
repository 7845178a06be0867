package pg_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
)

const billMapping = `
name: bill
document: //bill
key: [from, nr]
elements:
  from: text
  nr: integer
  day: date
  order: {table: ordered, search: true}
`

func (p people) finds(value string, want ...string) {
	p.t.Helper()
	found, err := p.Find(p.t.Context(), value, math.MaxInt)
	check(p.t, err)
	var got []string
	for _, m := range found.Matches {
		got = append(got, fmt.Sprint(m.Status, " ", m.Mapping, " ", m.ID, " ", m.Path, " ", m.Value))
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		p.t.Errorf("%.50q finds %q, want %q", value, got, want)
	}
}

func (p people) loadFile(name, message string) {
	p.t.Helper()
	_, err := inbound.Ingest(p.t.Context(), p.Store, inbound.Bytes(name, []byte(message)), inbound.Options{})
	check(p.t, err)
}

func TestFind(t *testing.T) {
	p := newPeople(t)
	check(t, p.Register(t.Context(), parse(t, billMapping)))
	long := strings.Repeat("é9", 4000)
	first := "<bill><from>A</from><nr>007</nr><order>0045</order><order>45</order><order> 4/6 </order><order/><order>" + long + "</order></bill>"
	p.loadFile("in/first.xml", first)
	p.loadFile("in/wrong.xml", "<bill><from>A</from><nr>8</nr><day>soon</day><order>45</order></bill>")
	p.loadFile("in.zip!person.xml", person("45", "A"))
	p.loadFile("conflict.xml", "<bill><from>A</from><nr>007</nr><order>47</order></bill>")
	p.loadFile("again.xml", "<all>"+first+"</all>")
	p.loadFile("broken.xml", "<bill>")
	p.loadFile("unknown.xml", "<X><IDOC><EDI_DC40><DOCNUM>0000000000000099</DOCNUM></EDI_DC40></IDOC></X>")

	p.finds(" 00045\n", "stored bill 1 order 0045", "rejected bill 1 order 45", "stored person 2 id 45")
	p.finds("4/6", "stored bill 1 order  4/6 ")
	p.finds(long, "stored bill 1 order "+long)
	p.finds("47", "rejected bill 2 order 47")
	p.finds("7", "stored bill 1 nr 7", "rejected bill 2 nr 7")
	p.finds("A/007", "stored bill 1 (key) A/007", "rejected bill 2 (key) A/007")
	p.finds("99", "rejected  4 EDI_DC40/DOCNUM 0000000000000099")
	p.finds("first.xml", "stored bill 1 (file name) in/first.xml")
	p.finds("in/wrong.xml", "rejected bill 1 (file name) in/wrong.xml")
	p.finds("person.xml", "stored person 2 (file name) in.zip!person.xml")
	p.finds("in.zip", "stored person 2 (file name) in.zip!person.xml")
	p.finds("again.xml", "stored bill 1 (file name) again.xml")
	p.finds("broken.xml", "rejected  3 (file name) broken.xml")
	for _, value := range []string{"", "0", "4", "450", "4%", "A", "out/first.xml", "out/in.zip", "irst.xml", long + "x", "' or true --", "\x00\xff"} {
		p.finds(value)
	}

	found, err := p.Find(t.Context(), "45", 2)
	if check(t, err); len(found.Matches) != 2 || !found.More || fmt.Sprint(found.Searched) != "map[bill:[nr order] person:[id]]" {
		t.Errorf("got %+v", found)
	}
}

func TestFindFollowsSQL(t *testing.T) {
	pgtest.Thorough(t)
	p := newPeople(t)
	p.load(messageOf(person("a", "A"), person("b", "B")), inbound.Options{})
	pgtest.Query(t, p.url, `update person.document set id = 'c' where id = 'a'; delete from person.document where id = 'b';
		insert into person.document (id) values ('c')`)
	p.finds("a")
	p.finds("b")
	p.finds("c", "stored person 1 id c", "stored person 3 id c")
	p.finds("in.xml", "stored person 1 (file name) in.xml")
}

func TestApplyMakesDocumentsAndRejectsSearchable(t *testing.T) {
	pgtest.Thorough(t)
	p := newPeople(t)
	p.load(messageOf(person("a", "0012"), person("a", "13")), inbound.Options{})
	for _, step := range []struct {
		street, value string
		want          []string
	}{
		{"{table: street, search: true}", "12", []string{"stored person 1 home/street 0012"}},
		{"{table: road, search: true, format: integer}", "12", []string{"stored person 1 home/street 12"}},
		{"{table: road, search: true, column: nr, format: integer}", "13", []string{"rejected person 1 home/street 13"}},
		{"{table: road, format: integer}", "13", nil},
	} {
		result, err := remap.Apply(t.Context(), p.Store, parse(t, strings.Replace(personMapping, "{table: street, format: text}", step.street, 1)), remap.Options{})
		if check(t, err); !result.Applied {
			t.Fatal(result.Obstacles)
		}
		p.finds(step.value, step.want...)
	}
	_, err := p.Delete(t.Context(), store.Selection{IDs: []int64{1}}, nil)
	check(t, err)
	p.finds("a")
}

func TestARejectWithoutAMappingKnowsItsStoredDocument(t *testing.T) {
	pgtest.Thorough(t)
	p := newPeople(t)
	numbers := []string{"007", "08/0035", "9/"}
	idoc := func(number string) string {
		return "<SLIP01><IDOC><EDI_DC40><SNDPRN>A/B</SNDPRN><DOCNUM>" + number + "</DOCNUM></EDI_DC40></IDOC></SLIP01>"
	}
	for _, number := range numbers {
		p.loadFile("early.xml", idoc(number))
	}
	check(t, p.Register(t.Context(), parse(t, `
name: slip
idoc: SLIP01
key: [EDI_DC40/SNDPRN, EDI_DC40/MANDT, EDI_DC40/DOCNUM]
elements:
  EDI_DC40: {elements: {SNDPRN: text, MANDT: text, DOCNUM: text}}`)))
	for i, number := range numbers {
		p.loadFile("later.xml", idoc(number)+"\n")
		reject, err := p.Reject(t.Context(), int64(i+1))
		if check(t, err); reject.Stored == 0 || !reject.Superseded {
			t.Errorf("the reject with the key %s has the stored document %d", reject.Key, reject.Stored)
		}
	}
}

package codec_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/codec"
)

const inBytes = "widths: bytes"

// sender writes flat files without the code under test.
type sender struct {
	encoding    string
	countsBytes bool
	length      int // that data records are padded to
	end         string
}

func (s sender) encode(text string) string {
	c, _ := charset.Lookup(s.encoding)
	var out strings.Builder
	w := c.NewWriter(&out)
	fmt.Fprint(w, text)
	_ = w.Close()
	return out.String()
}

func (s sender) size(text string) int {
	if s.countsBytes {
		return len(s.encode(text))
	}
	return len([]rune(text))
}

// field shortens or pads text to a width.
func (s sender) field(text string, width int) string {
	for s.size(text) > width {
		runes := []rune(text)
		text = string(runes[:len(runes)-1])
	}
	return text + strings.Repeat(" ", width-s.size(text))
}

func (s sender) record(text string, length int) string {
	if s.length == 0 {
		return s.encode(strings.TrimRight(text, " ") + s.end)
	}
	return s.encode(s.field(text, length) + s.end)
}

// order returns an IDoc with one item of a name, a city and an amount, and the rows that it means.
func (s sender) order(address, name, city, amount string) (text, rows string) {
	values := func(row string, fields ...string) string {
		for _, field := range fields {
			if field = strings.TrimRight(field, " "); field != "" {
				row += "|" + field
			}
		}
		return row
	}
	name, city = s.field(name, 20), s.field(city, 10)
	text = s.record(s.field(control(1), 193)+s.field(address, 70)+"PORT", 524) + s.record(recordOf(1, 1, "Z1ITEM", name+city+amount), s.length)
	return text, values("document/0/0|EDI_DC40|100|0000000000000001|PARCEL01", address, "PORT") + "\n" + values("item/1/0", name, city, strings.TrimSpace(amount))
}

var (
	german   = [2][]string{{"Müller", "Größe Öl", "Bäckerei Süß", "Jürgen Weiß & Söhne", "Maschinenbau Köln-Süd GmbH", "Alder"}, {"Lindenberg", "Köln", "Ulm", "Bad Tölz", ""}}
	japanese = [2][]string{{"青空商店", "山田 太郎", "株式会社　みどり", "ｻｸﾗ工業", "東日本精密機械工業株式会社 第二営業部門", "ABC商事"}, {"東京都", "大阪市北区", "Kobe", "さいたま市 大宮区", ""}}
	chinese  = [2][]string{{"蓝天商店", "李 明", "北京远方科技有限公司", "华东精密机械制造股份有限公司 第二分公司", "TCK电子"}, {"上海", "乌鲁木齐市", "Wuhan", ""}}

	languages = []struct {
		encoding string
		texts    [2][]string // names and cities
	}{{"UTF-8", german}, {"UTF-8", japanese}, {"Shift_JIS", japanese}, {"EUC-JP", japanese}, {"GBK", chinese}, {"GB18030", chinese}, {"UTF-8", chinese}}
	framings = []sender{{end: "\n"}, {length: 105, end: "\r\n"}, {length: 1063, end: "\n"}, {length: 1063}}
)

// TestWidthsGiveRightValuesOrARejection checks that a file loads with the mapping
// that counts as it does, and is never misread with the default.
func TestWidthsGiveRightValuesOrARejection(t *testing.T) {
	t.Parallel()
	sets := map[bool]*codec.Set{false: newSet(t, salesMapping), true: newSet(t, salesMapping+inBytes)}
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	examples := 6000
	if testing.Short() {
		examples = 300
	}
	for range examples {
		language, s := languages[random.IntN(len(languages))], framings[random.IntN(len(framings))]
		s.encoding, s.countsBytes = language.encoding, random.IntN(2) == 0
		names, cities := language.texts[0], language.texts[1]
		text, want := s.order(pick("", "", names[0]), pick(names...), pick(cities...), pick("7.50", "311.20", "5", "       12.00"))

		l := loadEncoded(t, sets[s.countsBytes], text, s.encoding)
		if p := l.problem(); p != nil {
			t.Fatalf("%+v: %s: %v", s, want, p)
		} else if l.rows() != want || l.export() != text {
			t.Fatalf("%+v: not exact, or\n%s, want\n%s", s, l.rows(), want)
		}
		if !s.countsBytes && s.length == 0 {
			continue // an explicit `widths` is trusted
		}
		l = loadEncoded(t, sets[!s.countsBytes], text, s.encoding)
		advice := map[bool]string{true: "`widths: bytes`", false: "`widths: "}[s.countsBytes]
		if p := l.problem(); p == nil && l.rows() != want || p != nil && !strings.Contains(p.Cause, advice) {
			t.Errorf("%+v, with the other mapping: %s: %v", s, want, p)
		}
	}
}

func TestExplicitWidthsOverrideTheFieldHeuristic(t *testing.T) {
	t.Parallel()
	text, want := sender{end: "\n"}.order("", "Müller             X", "", "")
	if p := load(t, newSet(t, salesMapping), text).problem(); p == nil {
		t.Error("the default takes a city that starts one byte early")
	}
	if got := load(t, newSet(t, salesMapping+"widths: characters"), text).rows(); got != want {
		t.Error(got)
	}
}

func TestAccentsThatWereSplitAfterPadding(t *testing.T) {
	t.Parallel()
	const split = "Mu\u0308ller"
	text, _ := sender{end: "\n"}.order("", "Müller", "Ulm", "7.50")
	if p := load(t, newSet(t, salesMapping), strings.Replace(text, "Müller", split, 1)).problem(); p == nil || !strings.Contains(p.Cause, "NFC") {
		t.Errorf("got %v", p)
	}
	text, want := sender{end: "\n"}.order("", split, "Ulm", "7.50")
	if got := load(t, newSet(t, salesMapping), text).rows(); got != want {
		t.Errorf("padded as it is, it gives %s", got)
	}
}

func TestEditsCountBytes(t *testing.T) {
	t.Parallel()
	for _, s := range framings {
		s.encoding, s.countsBytes = "Shift_JIS", true
		text, _ := s.order("青空", "青空商店", "東京都", "7.50")
		l := loadEncoded(t, newSet(t, salesMapping+inBytes), text, s.encoding)
		if l.hasResidue() {
			t.Errorf("%+v: it has a residue", s)
		}
		*l.column("name"), *l.column("sndlad") = value("ｻｸﾗ工業"), value("みどり町")
		if want, _ := s.order("みどり町", "ｻｸﾗ工業", "東京都", "7.50"); l.export() != want {
			t.Errorf("%+v: exported %q", s, l.export())
		}
		*l.column("city") = value("さいたま市北")
		if _, err := l.as(codec.Flat); !strings.Contains(fmt.Sprint(err), "it has 12 bytes, and its field in a flat file has 10") {
			t.Errorf("%+v: %v", s, err)
		}
	}
}

func TestXMLToFlatCountsBytesOfUTF8(t *testing.T) {
	t.Parallel()
	l := load(t, newSet(t, salesMapping+inBytes), parcelXML("", "<Z1ITEM><NAME>青空</NAME><CITY>Köln</CITY></Z1ITEM>"))
	want := lines(paddedControl(1), sender{countsBytes: true}.field(recordOf(1, 1, "Z1ITEM", "青空              Köln"), 105))
	if got, err := l.as(codec.Flat); got != want {
		t.Errorf("%v: %q", err, got)
	}
}

func TestStreamedFileCountsBytes(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("-short: it uses large inputs")
	}
	s := sender{encoding: "GBK", countsBytes: true, length: 1063}
	one, want := s.order("蓝天", "蓝天商店", "上海", "7.50")
	text := strings.Repeat(one, codec.InMemory/len(one)+1)
	if l := loadEncoded(t, newSet(t, salesMapping+inBytes), text, s.encoding); l.rows() != want || l.export() != text {
		t.Errorf("not exact, or %s", l.rows())
	}
}

func TestChangeOfWidthsReadsStoredTextAgain(t *testing.T) {
	t.Parallel()
	before := newSet(t, salesMapping+"widths: characters")
	text, want := sender{countsBytes: true, end: "\n"}.order("", "Größe Öl", "Lindenberg", "")
	if rows, problem := load(t, before, text).convert(salesMapping + inBytes); rows != want {
		t.Errorf("%v: %s", problem, rows)
	}
	if _, problem := load(t, before, text).convert(salesMapping); problem != nil {
		t.Errorf("what is stored must stay stored: %v", problem)
	}
	for _, s := range framings {
		text, _ = s.order("", "Größe Öl", "Ulm", "")
		if _, problem := load(t, before, text).convert(salesMapping + inBytes); !strings.Contains(fmt.Sprint(problem), "`widths: characters`") {
			t.Errorf("%+v: %v", s, problem)
		}
	}
}

package compare_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"example.com/idocdb/compare"
	"example.com/idocdb/finding"
	"example.com/idocdb/inbound"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

func file(text string) compare.Side {
	return compare.Side{Inputs: inbound.Bytes("in.xml", []byte(text)), Path: "in.xml"}
}

// folder takes a name and a content in turn.
func folder(files ...string) compare.Side {
	return compare.Side{Path: "dir", IsFolder: true, Inputs: func(yield func(record.Input, error) bool) {
		for i := 0; i < len(files) && yield(record.Input{Name: "dir/" + files[i], Body: strings.NewReader(files[i+1]), Size: int64(len(files[i+1]))}, nil); i += 2 {
		}
	}}
}

func run(t *testing.T, a, b compare.Side, options compare.Options) (report *compare.Report, pairs []*compare.Pair) {
	t.Helper()
	options.Each = func(pair *compare.Pair) error {
		pairs = append(pairs, pair)
		return nil
	}
	report, err := compare.Run(t.Context(), a, b, options)
	if err != nil {
		t.Fatal(err)
	}
	return report, pairs
}

func list(findings []finding.Finding) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%d %s %s %q %q", f.Count, f.Path, f.Kind, f.Inbound, f.Outbound))
	}
	return strings.Join(lines, "; ")
}

func mappings(t *testing.T, source string) []*metadata.Mapping {
	t.Helper()
	if source == "" {
		return nil
	}
	m, err := metadata.Parse("m.yaml", []byte(source), metadata.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return []*metadata.Mapping{m}
}

func parseRules(t *testing.T, source string) compare.Rules {
	t.Helper()
	rules, err := compare.ParseRules("rules.yaml", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func items(numbersAndQuantities ...string) string {
	var text strings.Builder
	for i := 0; i < len(numbersAndQuantities); i += 2 {
		fmt.Fprintf(&text, "<E1ITEM><POSEX>%s</POSEX><MENGE>%s</MENGE></E1ITEM>", numbersAndQuantities[i], numbersAndQuantities[i+1])
	}
	return "<Z><IDOC>" + text.String() + "</IDOC></Z>"
}

func TestFindings(t *testing.T) {
	t.Parallel()
	const one, two = "<IDOC><N>1</N></IDOC>", "<IDOC><N>2</N></IDOC>"
	const dated = `{name: a, document: /a, elements: {d: date, m: MATNR}}`
	const cutting = `{name: a, document: /a, elements: {n: substring(3) | integer, t: trim}}`
	for name, c := range map[string]struct{ rules, mapping, a, b, want string }{
		"markup":    {a: `<a xmlns="u" k="1" l=""><b>&amp;</b><c/></a>`, b: "<p:a xmlns:p='u' l='' k='1'>\n <!-- x --><p:b><![CDATA[&]]></p:b><p:c></p:c></p:a>"},
		"a value":   {a: "<a><b>1</b><b>2</b></a>", b: "<a><b>01</b><b>02</b></a>", want: `2 b changed "1" "01"`},
		"missing":   {a: `<a k="1"/>`, b: "<a/>", want: `1 @k missing "1" ""`},
		"inserted":  {a: "<a><s><n>1</n></s><s><n>2</n></s></a>", b: "<a><s><n>0</n></s><s><n>1</n></s><s><n>2</n></s></a>", want: `1 s added "" "n=0"`},
		"envelope":  {a: "<Z>" + one + "</Z>", b: "<wrap><Z>" + one + "</Z></wrap>"},
		"an IDoc":   {a: "<Z>" + two + "</Z>", b: "<Z>" + one + two + "</Z>", want: `1 . added "" "<IDOC> N=1"`},
		"two IDocs": {a: "<Z>" + two + one + "</Z>", b: "<Z>" + one + two + "</Z>", want: `1 . order "IDOC[1], IDOC[2]" "IDOC[2], IDOC[1]"`},
		"empty":     {a: "<a/>", b: "<b/>", want: `1 . missing "<a>" ""; 1 . added "" "<b>"`},
		"roots":     {a: "<a><n>1</n></a>", b: "<b><n>1</n></b>", want: `1 . missing "<a> n=1" ""; 1 . added "" "<b> n=1"`},

		"a value among formats": {
			a: items("10", "5.000", "20", "6.000", "30", "7.000"), b: items("10", "5", "20", "6", "30", "999"),
			want: `1 E1ITEM/MENGE changed "7.000" "999"; 2 E1ITEM/MENGE format "5.000" "5"`,
		},
		"typed":                           {rules: "typed: true", a: items("000010", "7.000-", "20", "70"), b: items("10", "-7", "20", "7"), want: `1 E1ITEM/MENGE changed "70" "7"`},
		"typed leaves a label":            {rules: "typed: true", a: "<a><ItemID>1.0</ItemID></a>", b: "<a><ItemID>1</ItemID></a>", want: `1 ItemID changed "1.0" "1"`},
		"typed by the mapping":            {rules: "typed: true", mapping: dated, a: "<a><d>00000000</d><m>000000000000004711</m></a>", b: "<a><m>4711</m></a>"},
		"no data is not NULL":             {rules: "typed: true", mapping: dated, a: "<a><d>/</d></a>", b: "<a/>", want: `1 d missing "/" ""`},
		"what cannot be read":             {rules: "typed: true", mapping: dated, a: "<a><d>20260131</d></a>", b: "<a><d>2026-31-31</d></a>", want: `1 d changed "20260131" "2026-31-31"`},
		"what only another format reads":  {mapping: dated, a: "<a><d>20260131</d></a>", b: "<a><d>2026-01-31</d></a>", want: `1 d format "20260131" "2026-01-31"`},
		"a text of the mapping stays one": {mapping: cutting, a: "<a><t>1.50</t></a>", b: "<a><t>1.5</t></a>", want: `1 t changed "1.50" "1.5"`},
		"day first on one side, month first on the other": {
			rules: "typed: true", a: "<a><Date>31/01/2026</Date><Date>03/04/2026</Date><Date>05/06/2026</Date></a>",
			b: "<a><Date>01/31/2026</Date><Date>04/03/2026</Date><Date>05/06/2026</Date></a>", want: `1 Date changed "2026-06-05" "2026-05-06"`,
		},
		"within a tolerance":     {rules: "tolerance: {n: 0.005}", a: "<a><n>10.005</n><n>7</n><m>1.001</m></a>", b: "<a><n>10.00</n><n>7.0</n><m>1.0</m></a>", want: `1 m changed "1.001" "1.0"`},
		"past a tolerance":       {rules: "tolerance: n=0.005", a: "<a><n>10.00</n></a>", b: "<a><n>10.0051</n></a>", want: `1 n changed "10.00" "10.0051"`},
		"a tolerance for values": {rules: "tolerance: MENGE=0.5", a: items("10", "7.2500-", "20", "1.0000-"), b: items("10", "-7", "20", "1"), want: `1 E1ITEM/MENGE changed "1.0000-" "1"`},
		"no tolerance for words": {rules: "tolerance: n=5", a: "<a><n>x</n><n/></a>", b: "<a><n>y</n><n>0</n></a>", want: `2 n changed "x" "y"`},
		"empty is absent":        {rules: "ignore_empty: true", a: `<a k=""><s><n/><n> </n></s><t u="1"/></a>`, b: "<a><z/></a>", want: `1 t missing "" ""`},
		"matched by two fields": {
			rules: "match: {l: [k, 'r[q=1,2]/n']}", a: "<a><l><k>x</k><r><q>1</q><n>A</n></r><v>p</v></l><l><k>x</k><r><q>1</q><n>B</n></r><v>q</v></l></a>",
			b: "<a><l><k>x</k><r><q>1</q><n>B</n></r><v>p</v></l><l><k>x</k><r><q>1</q><n>A</n></r><v>p</v></l></a>", want: `1 l[k=x,r/n=B]/v changed "q" "p"`,
		},
		"what is cut off":       {rules: "typed: true", mapping: cutting, a: "<a><n>123456</n></a>", b: "<a><n>123999</n></a>", want: `1 n changed "123456" "123999"`},
		"blanks that are cut":   {mapping: cutting, a: "<a><t> x</t></a>", b: "<a><t>x</t></a>", want: `1 t format " x" "x"`},
		"another offset":        {rules: "typed: true", a: "<a><t>2026-01-31T08:00:00Z</t></a>", b: "<a><t>2026-01-31T09:00:00+01:00</t></a>"},
		"a lost offset":         {rules: "typed: true", a: "<a><t>08:00:00+01:00</t></a>", b: "<a><t>08:00:00</t></a>", want: `1 t changed "08:00:00+01:00" "08:00:00"`},
		"the mapping's zone":    {rules: "typed: true", mapping: `{name: a, document: /a, elements: {t: 'time("iso", zone="UTC")'}}`, a: "<a><t>08:00:00Z</t></a>", b: "<a><t>08:00:00</t></a>"},
		"ignored by its end":    {rules: "ignore: [x:t, s/@at]", a: `<a at="1"><t>1</t><s at="1"><t>1</t></s></a>`, b: `<a at="2"><s at="2"><t>2</t></s></a>`, want: `1 @at changed "1" "2"`},
		"unordered":             {rules: "unordered: E1ITEM", a: items("10", "1", "20", "2", "30", "3"), b: items("30", "4", "20", "2", "10", "1"), want: `1 E1ITEM/MENGE changed "3" "4"`},
		"unordered, and counts": {rules: "unordered: b", a: "<a><b>x</b><b>x</b><b>y</b></a>", b: "<a><b>y</b><b>x</b></a>", want: `1 b missing "x" ""`},
		"another parent":        {rules: "unordered: [s, b]", a: "<a><s><b>x</b><b>y</b></s><s/></a>", b: "<a><s><b>x</b></s><s><b>y</b></s></a>", want: `1 s/b missing "y" ""; 1 s/b added "" "y"`},
		"matched": {
			rules: "match: {E1ITEM: POSEX}", a: items("000010", "1", "000020", "2", "000030", "3"), b: items("000020", "1", "000010", "1", "000040", "3"),
			want: `1 E1ITEM[POSEX=20]/MENGE changed "2" "1"; 1 E1ITEM[POSEX=30] missing "POSEX=000030, MENGE=3" ""; 1 E1ITEM[POSEX=40] added "" "POSEX=000040, MENGE=3"`,
		},
		"ignored with a condition": {
			rules: `ignore: ["s[q=1,2]/d"]`, a: "<a><s><q> 1</q><d>x</d></s><s><q>2</q><d>x</d></s><s><q>3</q><d>x</d></s></a>",
			b: "<a><s><q> 1</q><d>y</d></s><s><q>2</q></s><s><q>3</q><d>z</d></s></a>", want: `1 s/d changed "x" "z"`,
		},
		"an ignored segment": {rules: `ignore: "s[not(p:q/@k=)]"`, a: `<a><s><q k="1"/></s><s/></a>`, b: `<a><s><q k="2"/></s></a>`, want: `1 s missing "" ""`},
		"conditions on two steps": {
			rules: `ignore: "a[t=1]/s[q=1][r[k=2]/v=x]/d[.=0,1]"`, a: "<a><t>1</t><s><q>1</q><r><k>2</k><v>x</v></r><d>0</d></s><s><q>1</q><r><k>3</k><v>x</v></r><d>0</d></s></a>",
			b: "<a><t>1</t><s><q>1</q><r><k>2</k><v>x</v></r><d>1</d></s><s><q>1</q><r><k>3</k><v>x</v></r><d>1</d></s></a>", want: `1 s/d changed "0" "1"`,
		},
		"a condition holds at its own depth": {
			rules: `ignore: "s[q=1]/d"`, a: "<a><s><q>1</q><d>x</d><s><d>x</d></s></s></a>", b: "<a><s><q>1</q><d>y</d><s><d>y</d></s></s></a>", want: `1 s/s/d changed "x" "y"`,
		},
		"from the document element": {
			rules: "ignore: [/t, /a/u, //v]", a: "<a><t>x</t><u>x</u><s><t>x</t><v>x</v></s></a>", b: "<a><s><t>y</t></s></a>", want: `1 s/t changed "x" "y"`,
		},
		"unordered with a condition": {
			rules: `unordered: "b[.=x,y]"`, a: "<a><b>x</b><b>y</b><b>p</b><b>q</b></a>", b: "<a><b>y</b><b>q</b><b>p</b><b>x</b></a>", want: `1 . order "b[1], b[2]" "b[2], b[1]"`,
		},
		"matched with conditions": {
			rules: `match: "l[not(t=text)]=id[q=2]/n"`, a: "<a><l><id><q>1</q><n>x</n></id><id><q>2</q><n>A</n></id></l><l><t>text</t><v>x</v></l></a>",
			b: "<a><l><t>text</t><v>y</v></l><l><id><q>1</q><n>y</n></id><id><q>2</q><n>A</n></id></l></a>", want: `1 l/v changed "x" "y"; 1 l[id/n=A]/id/n changed "x" "y"`,
		},
		"matched by value": {rules: "match: [E1ITEM=POSEX]", a: items("000010", "1"), b: items("10", "1"), want: `1 E1ITEM[POSEX=10]/POSEX format "000010" "10"`},
		"matched by an ignored field, further down": {
			rules: "{match: l=k, ignore: k}", a: "<a><s><l><k>1</k><v>x</v></l></s></a>", b: "<a><s><l><k>2</k><v>x</v></l></s></a>",
			want: `1 s/l[k=1] missing "v=x" ""; 1 s/l[k=2] added "" "v=x"`,
		},
		"matched by an ignored field": {
			rules: "{match: [E1ITEM=POSEX], ignore: POSEX}", a: items("10", "1", "20", "2"), b: items("10", "2", "20", "1"),
			want: `1 E1ITEM[POSEX=10]/MENGE changed "1" "2"; 1 E1ITEM[POSEX=20]/MENGE changed "2" "1"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			report, _ := run(t, file(c.a), file(c.b), compare.Options{Rules: parseRules(t, c.rules), Mappings: mappings(t, c.mapping)})
			if got := list(report.Findings); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestPairing(t *testing.T) {
	t.Parallel()
	doc := func(id, text string) string {
		return "<a><line><id>9</id></line><id>" + id + "</id><t>" + text + "</t></a>"
	}
	const keyed = `{name: a, document: //a, key: [id], elements: {id: text}}`
	for name, c := range map[string]struct {
		rules, mapping string
		a, b           compare.Side
		want           string
	}{
		"by name": {
			a: folder("1.xml", doc("1", "x"), "sub/2.xml", doc("2", "x"), "3.xml", doc("3", "x")), b: folder("sub/2.xml", doc("9", "x"), "1.XML", doc("1", "x"), "2.xml", doc("2", "x")),
			want: "1.xml equal; sub/2.xml different changed; 3.xml only_a missing; 2.xml only_b added",
		},
		"by a field with a condition": {
			rules: `pair_by: "r[q=2]/n"`, a: folder("1.xml", "<a><r><q>1</q><n>x</n></r><r><q>2</q><n>B</n></r></a>"), b: folder("2.xml", "<a><r><q>2</q><n>B</n></r></a>"),
			want: "B different missing",
		},
		"a gzip in an archive":  {a: folder("day.tar.gz!1.xml", doc("1", "x")), b: folder("day.tar.gz!1.xml.gz!1.xml", doc("1", "x")), want: "day.tar.gz!1.xml equal"},
		"below one folder each": {a: folder("old/1.xml", doc("1", "x")), b: folder("new/1.xml.gz!1.xml", doc("1", "x")), want: "1.xml equal"},
		"by the outermost field": {
			rules: "pair_by: id", a: folder("1", doc("1", "x"), "2", doc("2", "x")), b: folder("1", doc("2", "y"), "2", doc(" 1", "x")),
			want: "1 different changed; 2 different changed",
		},
		"by two fields":        {rules: "pair_by: [id, t]", a: folder("1", doc("1", "x")), b: folder("2", doc("1", "x"), "3", doc("1", "y")), want: "1/x equal; 1/y only_b added"},
		"by an ignored field":  {rules: "{pair_by: t, ignore: t}", a: folder("1", doc("1", "x")), b: folder("1", doc("1", "y")), want: "x only_a missing; y only_b added"},
		"by the mapping's key": {mapping: keyed, a: folder("1", "<p>"+doc("1", "x")+doc("2", "x")+"</p>"), b: folder("2", doc("2", "x"), "3", doc("1", "x")), want: "1 equal; 2 equal"},
		"by the key that loading uses": {
			mapping: `{name: a, document: /a, namespace_aware: true, key: [id], elements: {id: text}}`,
			a:       folder("1", `<a><id xmlns="urn:x">X</id><id>1</id></a>`, "2", `<a><id xmlns="urn:x">X</id></a>`),
			b:       folder("3", `<a><id xmlns="urn:x">X</id><id> 1</id></a>`),
			want:    "1 different changed; 2 only_a no_key",
		},
		"by all digits of a DOCNUM": {
			mapping: `{name: z, idoc: Z, key: [EDI_DC40/DOCNUM], elements: {EDI_DC40: {elements: {DOCNUM: text}}}}`, rules: "ignore: DOCNUM",
			a:    folder("1", "<Z><IDOC><EDI_DC40><DOCNUM>7</DOCNUM></EDI_DC40></IDOC></Z>"),
			b:    folder("2", "<Z><IDOC><EDI_DC40><DOCNUM>0000000000000007</DOCNUM></EDI_DC40></IDOC></Z>"),
			want: "7 equal",
		},
		"two files by content": {mapping: keyed, a: file(doc("1", "x")), b: file(doc("2", "x")), want: "in.xml different changed"},
		"a key twice": {
			rules: "pair_by: id", a: folder("1", doc("1", "x"), "2", doc("1", "y")), b: folder("1", doc("1", "x")),
			want: "1 only_a duplicate_key; 1 only_a duplicate_key; 1 only_b duplicate_key",
		},
		"no key":     {rules: "pair_by: t", a: folder("1", doc("1", "")), b: folder("1", doc("1", "")), want: "1 only_a no_key; 1 only_b no_key"},
		"unreadable": {a: folder("1", "<a>", "2", "<a/>"), b: folder("1", "<a/>", "2", "<a/>"), want: "1 different malformed; 2 equal"},
		"a packet that is broken in B": {
			mapping: keyed, a: folder("1", "<p>"+doc("1", "x")+doc("2", "x")+doc("3", "x")+"</p>"), b: folder("1", "<p>"+doc("1", "x"), "2", doc("3", "x")),
			want: "1 different malformed; 3 equal",
		},
		"broken on both sides, and alone": {a: folder("1", "<a>", "2", "<a>"), b: folder("1", "<b>"), want: "1 different malformed; 2 only_a malformed"},
	} {
		t.Run(name, func(t *testing.T) {
			_, pairs := run(t, c.a, c.b, compare.Options{Rules: parseRules(t, c.rules), Mappings: mappings(t, c.mapping)})
			var got []string
			for _, pair := range pairs {
				line := pair.Key + " " + string(pair.Status)
				if len(pair.Findings) > 0 {
					line += " " + string(pair.Findings[0].Kind)
				}
				got = append(got, line)
			}
			if got := strings.Join(got, "; "); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestRules(t *testing.T) {
	t.Parallel()
	report, _ := run(t, file(items("1", "1")), file(items("1", "1")), compare.Options{Rules: parseRules(t, "{ignore: [MENGE, ENGE], unordered: E1X, match: {E1ITEM: POS}}")})
	if got, want := fmt.Sprint(report.UnusedRules), "[ignore ENGE unordered E1X match E1ITEM=POS]"; got != want {
		t.Errorf("unused: %s, want %s", got, want)
	}
	for source, want := range map[string]string{
		"typed: true\nignor: [a]":   `rules.yaml:2: unknown field "ignor"`,
		"\nignore: [[a]]":           "rules.yaml:2: this value has the wrong form",
		"ignore: {a: b}":            `ignore "a=b": this is not a path`,
		"typed: true\ntyped: false": `rules.yaml:2: mapping key "typed" already defined`,
		"\nignore: [@id]":           "rules.yaml:2: found character that cannot start any token",
		"ignore: [NULL, ~]":         `ignore "~": this is not a path`,
		"typed: true\nignore: [a":   "rules.yaml:2: did not find expected",
		"match: [a]":                "PATH=FIELD",
		"match:\n- a=b\n- c":        `rules.yaml:3: match "c": `,
		"\nmatch: {a: 'b//c'}":      `rules.yaml:2: match "a=b//c": `,
		"typed: often":              "rules.yaml:1: this value has the wrong form; rules look like {pair_by: ",
		"ignore: ['a//b']":          "this is not a path",
	} {
		rules, err := compare.ParseRules("rules.yaml", []byte(source))
		if err == nil {
			_, err = compare.Run(t.Context(), file("<a/>"), file("<a/>"), compare.Options{Rules: rules})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func TestOneChangeShowsAmongShuffledRowsAndFormats(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		count := 1 + random.IntN(8)
		changed := random.IntN(count + 1) // the last means none
		var a, b []string
		quantities := make([]int, count)
		for i := range count {
			quantities[i] = random.IntN(3)
			a = append(a, fmt.Sprintf("%06d", 10*i+10), fmt.Sprintf("%d.000", quantities[i]))
		}
		want := ""
		for _, i := range random.Perm(count) {
			if i == changed {
				want, quantities[i] = fmt.Sprintf(`1 E1ITEM[POSEX=%d]/MENGE changed "%d.000" "999"`, 10*i+10, quantities[i]), 999
			}
			b = append(b, fmt.Sprint(10*i+10), fmt.Sprint(quantities[i]))
		}
		report, pairs := run(t, file(items(a...)), file(items(b...)), compare.Options{Rules: parseRules(t, "{match: {E1ITEM: POSEX}, typed: true}"), Texts: true})
		if got := list(report.Findings); got != want {
			t.Fatalf("%v and %v: got %s, want %s", a, b, got, want)
		}
		if pair := pairs[0]; want != "" && strings.Replace(pair.TextB, ">999<", ">"+a[2*changed+1][:1]+"<", 1) != pair.TextA {
			t.Fatalf("the texts differ elsewhere too:\n%s\n%s", pair.TextA, pair.TextB)
		}
	}
}

func TestADateWithDayAndMonthSwappedIsTheOneChange(t *testing.T) {
	t.Parallel()
	for _, layouts := range [][3]string{{"20060102", "02/01/2006", "01/02/2006"}, {"2006-01-02", "01.02.2006", "02.01.2006"}, {"02/01/2006", "01/02/2006", "02/01/2006 "}} {
		var a, b []string
		for i := range 200 {
			day, name := time.Date(2024, 1, 1+i, 0, 0, 0, 0, time.UTC), fmt.Sprint(i, ".xml")
			layout := layouts[1]
			if i == 103 {
				layout = layouts[2]
			}
			a, b = append(a, name, "<r><q>"+day.Format(layouts[0])+"</q></r>"), append(b, name, "<r><q>"+day.Format(layout)+"</q></r>")
		}
		report, pairs := run(t, folder(a...), folder(b...), compare.Options{Rules: compare.Rules{Typed: true}})
		if report.Different != 1 || pairs[103].Status != compare.Different {
			t.Errorf("%q: %s", layouts, list(report.Findings))
		}
	}
}

func TestTheHeaderOfAnEntryCounts(t *testing.T) {
	t.Parallel()
	m := mappings(t, `name: entry
document: /File/Stmt/Ntry
elements: {Amt: decimal}
derive: {iban: ../Acct/IBAN, currency: ../Acct/@Ccy, made: ../../Hdr/Made}
`)
	statement := func(iban, currency, made, unread string) compare.Side {
		return file(fmt.Sprintf(`<File><Hdr><Made>%s</Made></Hdr><Stmt><Acct Ccy="%s"><IBAN>%s</IBAN></Acct><Id>%s</Id>`+
			`<Ntry><Amt>1</Amt></Ntry><Ntry><Amt>2</Amt></Ntry></Stmt></File>`, made, currency, iban, unread))
	}
	for _, c := range []struct {
		b           compare.Side
		rules, want string
	}{
		{statement("XX01", "EUR", "early", "b"), "", ""},
		{statement("XX02", "EUR", "early", "a"), "", `2 ../Acct/IBAN changed "XX01" "XX02"`},
		{statement("XX01", "USD", "late", "a"), "ignore: Hdr", `2 ../Acct/@Ccy changed "EUR" "USD"`},
		{statement("XX01", "EUR", "late", "a"), "", `2 ../../Hdr/Made changed "early" "late"`},
	} {
		report, _ := run(t, statement("XX01", "EUR", "early", "a"), c.b, compare.Options{Mappings: m, Rules: parseRules(t, c.rules), Texts: true})
		if got := list(report.Findings); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

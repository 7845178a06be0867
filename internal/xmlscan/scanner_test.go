package xmlscan

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

var wellFormed = map[string]string{
	"self-closing root":           `<a/>`,
	"leaves":                      `<a><b>1</b><c></c><b>größer 霧 😀</b><d/></a>`,
	"blanks in tags":              "<a\n x = '1'\ty=\"2\" ><b /><c></c\r\n></a >",
	"declaration":                 `<?xml version='1.0' encoding="ISO-8859-1" standalone='no' ?><a/>`,
	"mark and lines before it":    "\uFEFF\r\n\n<?xml version=\"1.0\"?>\n<a/>\n",
	"declaration without version": `<?xml encoding="8859_1"?><a/>`,
	"control characters":          `<a x="&#1;">&#4;&#x1F;</a>`,
	"references":                  `<a x="&lt;&#65;'">&amp;&lt;&gt;&quot;&apos;&#x1F600;&#0000013;</a>`,
	"brackets that do not close":  `<a x="]]>">]] ]> ]]<![CDATA[>]]]]>></a>`,
	"comments and instructions":   `<!----><?xml-stylesheet a?b?><a><!-- - < --><?p?>x</a><!--z--><?q ?>`,
	"line ends":                   "<a x='1\r\n2\t3'>\r<b>\r\n</b>\n\r<![CDATA[\r\n]]></a>\r",
	"undeclared prefix":           `<p:a q:x="1" x="2"><p:b>1</p:b></p:a>`,
	"names beyond ASCII":          `<größe ü="1"><名前>x</名前><a·b/></größe>`,
	"replacement character":       "<a><b>\uFFFD</b></a>",
	"external doctype":            `<!DOCTYPE a PUBLIC "-//x" 'a>.dtd'><a/>`,
	"internal subset":             `<!DOCTYPE a [<!ENTITY e "]>"><!-- ' ]> --><?p ]>?> <!ELEMENT a (#PCDATA)>] ><a/>`,
}

var illFormed = []struct {
	name, input  string
	line, column int
	message      string
}{
	{"empty", "", 1, 1, "no root"},
	{"only a prolog", "<?xml version='1.0'?>\n", 2, 1, "no root"},
	{"mismatched tag", "<a>\n<b>1</c></a>", 2, 5, "</c> where </b>"},
	{"end tag with a longer name", "<a><b>1</bb></a>", 1, 8, "</bb> where </b>"},
	{"unclosed element", "<a>\r\n<b>x", 2, 5, "before </b>"},
	{"unclosed tag", "<a>\r<b x='1", 2, 1, "ends before this markup"},
	{"unclosed comment", "<a/><!-- x", 1, 5, "ends before this markup"},
	{"unclosed CDATA", "<a><![CDATA[x]]</a>", 1, 4, "ends before this markup"},
	{"stray end tag", "<a/></a>", 1, 5, "closes nothing"},
	{"attribute in an end tag", "<a></a x='1'>", 1, 8, "expected '>'"},
	{"second root", "<a/>\n<b>1</b>", 2, 1, "second root"},
	{"text before the root", "x<a/>", 1, 1, "outside the root"},
	{"text after the root", "<a/> &#32;", 1, 6, "outside the root"},
	{"late byte order mark", " \uFEFF<a/>", 1, 2, "outside the root"},
	{"CDATA outside the root", "<![CDATA[]]><a/>", 1, 1, "outside the root"},
	{"duplicate attribute", "<a x='1' x='1'/>", 1, 10, "x twice"},
	{"duplicate among many", "<a" + attributes(20) + "\na18=''/>", 2, 1, "a18 twice"},
	{"attributes run together", "<a x='1'y='2'/>", 1, 9, "expected a blank"},
	{"attribute without value", "<a x/>", 1, 5, "expected '='"},
	{"unquoted value", "<a x=1/>", 1, 6, "in quotes"},
	{"less-than in a value", "<a x='<'/>", 1, 7, "&lt;"},
	{"blank after the slash", "<a/ >", 1, 4, "expected '>'"},
	{"CDATA end in text", "<a><b>äöü äöü äöü]]></b></a>", 1, 18, "]]>"},
	{"hyphens in a comment", "<a><!-- -- --></a>", 1, 9, "--"},
	{"comment ending in a hyphen", "<a><!-- ---></a>", 1, 9, "--"},
	{"control character", "<a><b>\x01</b></a>", 1, 7, "U+0001"},
	{"NUL in a value", "<a x='\x00'/>", 1, 7, "U+0000"},
	{"control character in a comment", "<!--\x0c--><a/>", 1, 5, "U+000C"},
	{"non-character", "<a><b>\uFFFE</b></a>", 1, 7, "U+FFFE"},
	{"Latin-1 text", "<a><b>Gr\xf6\xdfe</b></a>", 1, 9, "in another encoding"},
	{"Latin-1 name", "<gr\xf6\xdfe/>", 1, 4, "in another encoding"},
	{"Latin-1 CDATA", "<a><![CDATA[\xe4]]></a>", 1, 13, "in another encoding"},
	{"encoded surrogate", "<a>\xed\xa0\x80</a>", 1, 4, "in another encoding"},
	{"reference to NUL", "<a>&#0;</a>", 1, 4, "does not allow"},
	{"reference to a surrogate", "<a>&#xD800;</a>", 1, 4, "does not allow"},
	{"reference that overflows", "<a>&#4294967361;</a>", 1, 4, "does not allow"},
	{"reference with a capital X", "<a>&#X41;</a>", 1, 4, "malformed character reference"},
	{"bare ampersand", "<a>R & D</a>", 1, 6, "&amp;"},
	{"reference without semicolon", "<a x='R&D'/>", 1, 8, "&amp;"},
	{"declared entity", "<!DOCTYPE a [<!ENTITY e 'x'>]>\n<a>&e;</a>", 2, 4, "&e;"},
	{"parameter entity", "<!DOCTYPE a [%e;]><a/>", 1, 14, "parameter entity"},
	{"name starting with a digit", "<a><1>x</1></a>", 1, 5, "expected a name"},
	{"name starting with an accent", "<\u0301/>", 1, 2, "expected a name"},
	{"sign in a name", "<a×/>", 1, 3, "expected a blank"},
	{"declaration after a comment", "<!----><?xml version='1.0'?><a/>", 1, 8, "only at the start"},
	{"declaration inside", "<a><?xml version='1.0'?></a>", 1, 4, "only at the start"},
	{"declaration of another version", "<?xml version='2.0'?><a/>", 1, 1, "malformed XML declaration"},
	{"declaration in capitals", "<?XML version='1.0'?><a/>", 1, 1, "malformed XML declaration"},
	{"instruction without a blank", "<?p=1?><a/>", 1, 4, "expected ?>"},
	{"unknown markup", "<a><!ELEMENT a></a>", 1, 5, "expected"},
	{"second doctype", "<!DOCTYPE a><!DOCTYPE a><a/>", 1, 13, "only once"},
	{"doctype inside", "<a><!DOCTYPE a></a>", 1, 4, "only once"},
	{"junk in a doctype", "<!DOCTYPE a b><a/>", 1, 13, "SYSTEM or PUBLIC"},
}

func attributes(n int) string {
	var list strings.Builder
	for i := range n {
		fmt.Fprintf(&list, " a%d=''", i)
	}
	return list.String()
}

// tinyScanner returns a Scanner that reads byte by byte into windows of about size bytes.
func tinyScanner(input string, size int) *Scanner {
	s := New(iotest.OneByteReader(strings.NewReader(input)))
	s.read, s.readLimit = size, size
	return s
}

// scanners returns a Scanner for each way of feeding input.
func scanners(input string) []*Scanner {
	all := []*Scanner{NewString(input), New(iotest.DataErrReader(strings.NewReader(input)))}
	for size := 1; size <= 9; size++ {
		all = append(all, tinyScanner(input, size))
	}
	return all
}

func tokens(s *Scanner) ([]Token, error) {
	var all []Token
	for {
		t, err := s.Next()
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		if err != nil {
			return all, err
		}
		all = append(all, *t)
		all[len(all)-1].Attributes = append([]Attribute(nil), t.Attributes...)
	}
}

func skipInnermost(s *Scanner) (end int64, err error) {
	err = s.SkipTo(len(s.open) - 1)
	return s.Offset(), err
}

// skipRoot checks a whole document, passing over its root with Skip.
func skipRoot(s *Scanner) (end int64, err error) {
	for err == nil {
		if _, err = s.Next(); err == nil && len(s.open) == 1 {
			end, err = skipInnermost(s)
		}
	}
	if errors.Is(err, io.EOF) {
		return end, nil
	}
	return 0, err
}

func TestTokens(t *testing.T) {
	t.Parallel()
	const input = "<?p?><!DOCTYPE a><p:a x = '1'>1<b/>&lt;<![CDATA[]]><!----></p:a>\r\n"
	want := []Token{
		{Kind: Markup, Raw: "<?p?>"},
		{Kind: Markup, Raw: "<!DOCTYPE a>", Offset: 5},
		{Kind: Start, Raw: "<p:a x = '1'>", Offset: 17, Name: "p:a", Attributes: []Attribute{{" ", "x", " = '", "1"}}},
		{Kind: Text, Raw: "1", Offset: 30},
		{Kind: Start, Raw: "<b/>", Offset: 31, Name: "b", SelfClosing: true},
		{Kind: End, Offset: 35, Name: "b"},
		{Kind: Text, Raw: "&lt;", Offset: 35, Escaped: true},
		{Kind: Markup, Raw: "<![CDATA[]]>", Offset: 39},
		{Kind: Markup, Raw: "<!---->", Offset: 51},
		{Kind: End, Raw: "</p:a>", Offset: 58, Name: "p:a"},
		{Kind: Text, Raw: "\r\n", Offset: 64, Escaped: true},
	}
	for _, s := range scanners(input) {
		got, err := tokens(s)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatalf("error %v, tokens (-want +got):\n%s", err, diff)
		}
	}
}

func TestWellFormed(t *testing.T) {
	t.Parallel()
	for name, input := range wellFormed {
		t.Run(name, func(t *testing.T) {
			if _, err := scanAllWays(t, input); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestIllFormed(t *testing.T) {
	t.Parallel()
	for _, tc := range illFormed {
		t.Run(tc.name, func(t *testing.T) {
			_, err := scanAllWays(t, tc.input)
			e, ok := errors.AsType[*Error](err)
			if !ok || e.Line != tc.line || columnAt(tc.input, e.Offset) != tc.column || !strings.Contains(e.Message, tc.message) {
				t.Errorf("got %v, want %q at line %d, column %d", err, tc.message, tc.line, tc.column)
			}
		})
	}
}

// columnAt counts characters, from 1.
func columnAt(input string, offset int64) int {
	return 1 + utf8.RuneCountInString(input[strings.LastIndexAny(input[:offset], "\r\n")+1:offset])
}

// scanAllWays scans input in every way there is, and fails unless all agree.
func scanAllWays(t *testing.T, input string) ([]Token, error) {
	t.Helper()
	want, wantErr := tokens(NewString(input))
	agree := func(way string, err error) {
		t.Helper()
		if withoutExcerpt(err) != withoutExcerpt(wantErr) {
			t.Fatalf("%s disagrees on %q:\ngot  %v\nwant %v", way, input, err, wantErr)
		}
	}
	for _, s := range scanners(input) {
		got, err := tokens(s)
		agree("Next", err)
		if !slices.EqualFunc(want, got, equalTokens) {
			t.Fatalf("tokens depend on the windows:\n%s", cmp.Diff(want, got))
		}
	}
	var tree Tree
	agree("Tree", tree.Parse(input))
	for _, s := range scanners(input) {
		end, err := skipRoot(s)
		agree("Skip", err)
		if err == nil && end != int64(tree.Elements[0].End) {
			t.Fatalf("Skip ends at %d, Tree at %d", end, tree.Elements[0].End)
		}
	}
	if wantErr == nil {
		checkSpans(t, input, want)
		checkTree(t, &tree, want)
	}
	return want, wantErr
}

// withoutExcerpt leaves out the one part of an error that depends on the window.
func withoutExcerpt(err error) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return fmt.Sprintln(e.Line, e.Offset, e.Path, e.Message)
	}
	return fmt.Sprint(err)
}

func equalTokens(a, b Token) bool {
	return a.Kind == b.Kind && a.Raw == b.Raw && a.Offset == b.Offset && a.Name == b.Name &&
		a.SelfClosing == b.SelfClosing && a.Escaped == b.Escaped && slices.Equal(a.Attributes, b.Attributes)
}

func checkSpans(t *testing.T, input string, all []Token) {
	t.Helper()
	var joined strings.Builder
	for _, token := range all {
		if token.Offset != int64(joined.Len()) {
			t.Fatalf("%+v should be at %d", token, joined.Len())
		}
		joined.WriteString(token.Raw)
	}
	if joined.String() != input {
		t.Fatalf("tokens join to %q, want %q", joined.String(), input)
	}
}

func TestErrorText(t *testing.T) {
	t.Parallel()
	_, err := tokens(NewString("<a>\n<b>R & D\x1b\xff</b></a>"))
	const want = "line 2, in a/b, near `<a> <b>R & D\uFFFD\uFFFD</b></a>`: & does not begin a reference; write &amp;"
	if err == nil || err.Error() != want {
		t.Errorf("got  %v\nwant %s", err, want)
	}
}

func TestReaderErrorIsReturned(t *testing.T) {
	t.Parallel()
	for _, read := range []string{"", "<a><b", "<a/>\n"} {
		s := New(io.MultiReader(strings.NewReader(read), iotest.ErrReader(io.ErrUnexpectedEOF)))
		for range 2 {
			if _, err := tokens(s); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("after %q: got %v, want the reader's error", read, err)
			}
		}
	}
}

func TestHoldKeepsDocumentsAndTheirLines(t *testing.T) {
	t.Parallel()
	const input = "<r>\r\n<d><x>1</x>\n</d>\r<d/>\r\n\r\n<d>\n<x/><x>2</x></d></r>"
	want := []string{"2-3 <d><x>1</x>\n</d>", "4-4 <d/>", "6-7 <d>\n<x/><x>2</x></d>"}
	for _, s := range scanners(input) {
		var got []string
		for token, err := s.Next(); err == nil; token, err = s.Next() {
			if token.Kind != Start || token.Name != "d" {
				continue
			}
			start := token.Offset
			s.Hold(start)
			end, err := skipInnermost(s)
			if err != nil {
				t.Fatal(err)
			}
			last := s.Line(end)
			got = append(got, fmt.Sprintf("%d-%d %s", s.Line(start), last, s.Text(start, end)))
			s.Hold(NoHold)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}

func TestSkipFinishesTheInnermostElement(t *testing.T) {
	t.Parallel()
	s := NewString("<a><b>x<c>1</c></b><d/></a>")
	if err := s.SkipTo(0); err != nil || s.Offset() != 0 {
		t.Errorf("before the root: got %v at offset %d, want nothing skipped", err, s.Offset())
	}
	for range 3 {
		if _, err := s.Next(); err != nil {
			t.Fatal(err)
		}
	}
	for i, want := range []int64{19, 27} {
		if end, err := skipInnermost(s); end != want || err != nil || len(s.open) != 1-i {
			t.Errorf("got %d, %v at depth %d, want %d at depth %d", end, err, len(s.open), want, 1-i)
		}
	}
}

func TestChildrenSkipsWhatTheCallerLeaves(t *testing.T) {
	t.Parallel()
	const input = "<?p?><a>t<skip><x/></skip><read>1<y/>&lt;</read><read/><part><p/><q/></part><!----><z/></a> "
	for broken, want := range map[string]string{"": "skip read=1<y/>&lt; read= part p z", "<q/>": "skip read=1<y/>&lt; read= part p"} {
		for _, s := range scanners(strings.Replace(input, broken, strings.TrimSuffix(broken, "/>"), 1)) {
			s.Hold(0)
			var got []string
			for range s.Children() {
				for child := range s.Children() {
					switch got = append(got, child.Name); child.Name {
					case "read":
						got[len(got)-1] += "=" + s.Content()
					case "part":
						for first := range s.Children() {
							got = append(got, first.Name)
							break
						}
					}
				}
			}
			if strings.Join(got, " ") != want || (s.Err() != nil) != (broken != "") {
				t.Errorf("with %q broken: got %q, %v, want %q", broken, got, s.Err(), want)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		name  string
		limit int
		input func(n int) string
	}{
		{"depth", MaxDepth, func(n int) string { return strings.Repeat("<a>", n) + strings.Repeat("</a>", n) }},
		{"attributes", MaxAttributes, func(n int) string { return "<a" + attributes(n) + "/>" }},
		{"name", MaxName, func(n int) string { return fmt.Sprintf("<a><%s></%[1]s></a>", strings.Repeat("n", n)) }},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if _, err := scanAllWays(t, tc.input(tc.limit)); err != nil {
				t.Errorf("at the limit: %v", err)
			}
			if _, err := scanAllWays(t, tc.input(tc.limit+1)); err == nil || !strings.Contains(err.Error(), fmt.Sprint(tc.limit)) {
				t.Errorf("beyond the limit: got %v", err)
			}
		})
	}
}

// endlessReader is a stream of letters.
type endlessReader struct{}

func (endlessReader) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat("x", len(p))), nil
}

func TestHeldLimit(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("-short: it uses large inputs")
	}
	refused := func(err error) bool { return err != nil && strings.Contains(err.Error(), "64 MiB") }

	largest := io.MultiReader(strings.NewReader("<a>"), io.LimitReader(endlessReader{}, MaxHeld), strings.NewReader("</a>"))
	if _, err := skipRoot(New(largest)); err != nil {
		t.Errorf("text at the limit: %v", err)
	}
	if _, err := skipRoot(New(io.MultiReader(strings.NewReader("<a><!--"), endlessReader{}))); !refused(err) {
		t.Errorf("endless comment: got %v", err)
	}
	s := NewString("<a>" + strings.Repeat("<b>1</b>", MaxHeld/8) + "</a>")
	s.Hold(0)
	if _, err := skipRoot(s); !refused(err) {
		t.Errorf("held element: got %v", err)
	}
	if err := new(Tree).Parse(s.text); !refused(err) {
		t.Errorf("tree: got %v", err)
	}
}

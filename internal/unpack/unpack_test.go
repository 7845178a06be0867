package unpack_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"example.com/idocdb/internal/series"
	"example.com/idocdb/internal/testtools/packed"
	"example.com/idocdb/internal/unpack"
	"example.com/idocdb/record"
)

// zipOf and tarOf take a name and a content in turn. Writing to memory does not fail.
func zipOf(members ...string) string {
	var out strings.Builder
	w := zip.NewWriter(&out)
	for i := 0; i < len(members); i += 2 {
		member, _ := w.Create(members[i])
		_, _ = io.WriteString(member, members[i+1])
	}
	_ = w.Close()
	return out.String()
}

func zipWithModes(modes ...fs.FileMode) string {
	var out strings.Builder
	w := zip.NewWriter(&out)
	for i, mode := range modes {
		header := &zip.FileHeader{Name: strconv.Itoa(i)}
		header.SetMode(mode)
		member, _ := w.CreateHeader(header)
		_, _ = io.WriteString(member, "x")
	}
	_ = w.Close()
	return out.String()
}

func tarOf(members ...string) string {
	var out strings.Builder
	w := tar.NewWriter(&out)
	for i := 0; i < len(members); i += 2 {
		_ = w.WriteHeader(&tar.Header{Name: members[i], Size: int64(len(members[i+1]))})
		_, _ = io.WriteString(w, members[i+1])
	}
	_ = w.WriteHeader(&tar.Header{Name: "link", Typeflag: tar.TypeSymlink, Linkname: "a"})
	_ = w.Close()
	return out.String()
}

func inputOf(name, content string) record.Input {
	return record.Input{Name: name, Body: strings.NewReader(content), Size: int64(len(content))}
}

func members(input record.Input) record.Inputs {
	return series.Of(func(emit func(record.Input) error) error {
		return unpack.Members(context.Background(), input, whole, emit)
	})
}

func whole(file record.Input, emit func(record.Input) error) error { return emit(file) }

func joined(input record.Input) record.Inputs {
	return series.Of(func(emit func(record.Input) error) error { return unpack.Joined(input, emit) })
}

// list returns each input as its name, the lines before it and its content or its problem.
func list(t *testing.T, inputs record.Inputs) (all []string) {
	t.Helper()
	for input, err := range inputs {
		if err != nil {
			t.Fatal(err)
		}
		content, err := io.ReadAll(io.NewSectionReader(input.Body, 0, input.Size))
		if err != nil {
			t.Fatal(err)
		}
		if input.Problem != nil {
			content = []byte(input.Problem.Path + ": " + input.Problem.Cause)
		}
		all = append(all, fmt.Sprintf("%s:%d=%s", input.Name, input.Line, content))
	}
	return all
}

func TestNamesBeyondASCII(t *testing.T) {
	t.Parallel()
	gzipped := func(name string) string {
		content := packed.Gzip("1")
		return content[:3] + "\x08" + content[4:10] + name + "\x00" + content[10:]
	}
	zipped := func(header zip.FileHeader) string {
		var out strings.Builder
		w := zip.NewWriter(&out)
		member, _ := w.CreateHeader(&header)
		_, _ = io.WriteString(member, "1")
		_ = w.Close()
		return out.String()
	}
	unicodePath := func(of, name string) []byte {
		return append(binary.LittleEndian.AppendUint32([]byte{'u', 'p', byte(5 + len(name)), 0, 1}, crc32.ChecksumIEEE([]byte(of))), name...)
	}
	for name, c := range map[string]struct{ content, want string }{
		"gzip in UTF-8":             {gzipped("Zürich 東京"), "Zürich 東京"},
		"gzip in Latin-1":           {gzipped("Z\xFCrich"), "Zürich"},
		"tar in Latin-1":            {tarOf("Z\xFCrich", "1"), "Zürich"},
		"zip with the flag":         {zipOf("Zürich", "1"), "Zürich"},
		"zip in UTF-8 without it":   {zipped(zip.FileHeader{Name: "Zürich", NonUTF8: true}), "Zürich"},
		"zip in CP437":              {zipOf("Z\x81rich", "1"), "Zürich"},
		"zip with a Unicode path":   {zipped(zip.FileHeader{Name: "\x8C\xA8\xE0", Extra: unicodePath("\x8C\xA8\xE0", "Мир")}), "Мир"},
		"zip with an outdated path": {zipped(zip.FileHeader{Name: "new", Extra: unicodePath("old", "Мир")}), "new"},
	} {
		if got := strings.Join(list(t, members(inputOf("in", c.content))), " "); got != "in!"+c.want+":0=1" {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestMembers(t *testing.T) {
	t.Parallel()
	hidden := []string{".DS_Store", "x", "d/.git/a", "x", "__MACOSX/a", "x", `d\.b`, "x", "./a", "1", "../b", "2"}
	for name, c := range map[string]struct{ content, want string }{
		"plain":           {"mustard", "in.gz:0=mustard"},
		"empty":           {"", "in.gz:0="},
		"gzip":            {packed.Gzip("1"), "in.gz!in:0=1"},
		"gzip, joined":    {packed.Gzip("1") + packed.Gzip("2"), "in.gz!in:0=12"},
		"gzip, padded":    {packed.Gzip("1") + packed.Gzip("") + packed.Gzip("2") + "\x00\x00", "in.gz!in:0=12"},
		"zip of a pipe":   {zipWithModes(fs.ModeNamedPipe, fs.ModeSymlink), "in.gz!0:0=x"},
		"zip in one part": {"PK\x07\x08" + zipOf("a", "1"), "in.gz!a:0=1"},
		"zip":             {zipOf("d/", "", "d/a", "1", "b", "2"), "in.gz!d/a:0=1 in.gz!b:0=2"},
		"tar.gz":          {packed.Gzip(tarOf("a", "1", "b", "2")), "in.gz!a:0=1 in.gz!b:0=2"},
		"hidden in a zip": {zipOf(hidden...), "in.gz!./a:0=1 in.gz!../b:0=2"},
		"hidden in a tar": {tarOf(hidden...), "in.gz!./a:0=1 in.gz!../b:0=2"},
		"nested":          {tarOf("z", zipOf("a.GZ", packed.Gzip("1"))), "in.gz!z!a.GZ!a:0=1"},
	} {
		if got := strings.Join(list(t, members(inputOf("in.gz", c.content))), " "); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestABadArchiveYieldsOnlyItself(t *testing.T) {
	t.Parallel()
	two, tarred := zipOf("a", "1", "b", "some text"), tarOf("a", "1", "b", "2")
	flip := func(text string, at int) string { return text[:at] + string([]byte{text[at] ^ 1}) + text[at+1:] }
	gzipped := packed.Gzip(tarred)
	for name, c := range map[string]struct{ content, want string }{
		"a cut zip":                {two[:len(two)-10], "damaged"},
		"a changed last member":    {flip(two, strings.Index(two, "PK\x01\x02")-24), "b: the archive is damaged"},
		"an encrypted member":      {flip(two, strings.LastIndex(two, "PK\x01\x02")+8), "b: the archive is encrypted"},
		"another method":           {flip(two, strings.LastIndex(two, "PK\x01\x02")+10), "not compressed with deflate"},
		"a tar cut after a member": {tarred[:1024], "damaged"},
		"a wrong checksum":         {flip(gzipped, len(gzipped)-6), "damaged"},
		"more after the padding":   {gzipped + "\x00" + gzipped, "more after the end"},
		"a cut second stream":      {packed.Gzip("1") + gzipped[:5], "damaged"},
		"two tars":                 {tarred + tarred, "more after the end"},
		"a damaged inner archive":  {zipOf("a", "1", "z", two[:50]), "z: the archive is damaged"},
		"nothing":                  {zipOf(), "holds no file"},
		"too deep":                 {packed.Gzip(packed.Gzip(packed.Gzip(packed.Gzip(packed.Gzip("1"))))), "more than 4 deep"},
		"too large a member":       {zipOf("a", strings.Repeat("x", 2000)), "a: unpacked, it is larger than the limit of 1999 bytes"},
	} {
		input := inputOf("in", c.content)
		input.MaxMemberSize = 1999
		if got := list(t, members(input)); len(got) != 1 || !strings.HasPrefix(got[0], "in:0=") || !strings.Contains(got[0], c.want) {
			t.Errorf("%s: got %q, want %s", name, got, c.want)
		}
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("-short: it unpacks a gigabyte")
	}
	header := tarOf(".a", "")[:512]
	for want, content := range map[string]string{
		"expands to more than 500 times": strings.Repeat(packed.Gzip(strings.Repeat("x", 16<<20)), 1000),
		"more than 200000 members":       strings.Repeat(packed.Gzip(strings.Repeat(header, 1000)), 201),
	} {
		if got := list(t, members(inputOf("in", content))); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("got %.200q, want %s", got, want)
		}
	}
}

type failingBody struct{ io.ReaderAt }

var errDisk = errors.New("the disk has failed")

func (b failingBody) ReadAt(p []byte, at int64) (int, error) {
	if len(p) > 512 {
		return 0, errDisk
	}
	return b.ReaderAt.ReadAt(p, at)
}

func TestAFailureToReadIsNoDamage(t *testing.T) {
	t.Parallel()
	input := inputOf("in", tarOf("a", "1"))
	input.Body = failingBody{input.Body}
	for input, err := range members(input) {
		if !errors.Is(err, errDisk) || input.Problem != nil {
			t.Errorf("got %v and %v", err, input.Problem)
		}
	}
}

func utf16LE(text string) string {
	var out bytes.Buffer
	for _, unit := range utf16.Encode([]rune(text)) {
		out.Write([]byte{byte(unit), byte(unit >> 8)})
	}
	return out.String()
}

func TestJoined(t *testing.T) {
	t.Parallel()
	const d, latin1 = `<?xml version="1.0"?>`, `<?xml version="1.0" encoding="latin1"?>`
	const sjis, gbk = `<?xml version="1.0" encoding="SJIS"?>`, `<?xml version="1.0" encoding="GB2312"?>`
	for name, c := range map[string]struct {
		files []string
		lines []int
	}{
		"without line breaks":  {[]string{d + "<a/>", d + "<b></b>", d + "<c/>"}, []int{0, 0, 0}},
		"with line breaks":     {[]string{"<a>\n</a>\r\n<!-- end -->\r\n", d + "\n<b/>\n", d + "<c/>"}, []int{0, 3, 5}},
		"with marks":           {[]string{"\uFEFF" + d + "<a/>", "\uFEFF" + d + "<b/>"}, []int{0, 0}},
		"in two encodings":     {[]string{latin1 + "<a>\xe4</a>", d + "<ä/>", latin1 + "<c/>"}, []int{0, 0, 0}},
		"names beyond ASCII":   {[]string{d + `<Т Код="1" Имя="2"/>`, d + "<b/>"}, []int{0, 0}},
		"in Shift_JIS":         {[]string{sjis + "<\x95\\\x8f]><![CDATA[\xb1]]></\x95\\\x8f]>", d + "<b/>"}, []int{0, 0}},
		"in GBK":               {[]string{gbk + "<\x81\\/>", d + "<b/>"}, []int{0, 0}},
		"in UTF-16":            {[]string{utf16LE("\uFEFF" + d + "<a>㰼</a>\n"), utf16LE("\uFEFF" + d + "<b/>")}, []int{0, 1}},
		"a declaration within": {[]string{d + "<a><![CDATA[<b/>" + d + "]]><!-- " + d + " --></a><!-- " + d + " -->"}, []int{0}},
		"a cut file":           {[]string{d + "<a/>", d + "<b>" + d + "<c/>"}, []int{0, 0}},
		"a log":                {[]string{"08:15 got <a/>\n" + d + "<b/>"}, []int{0}},
		"far apart":            {[]string{"<a>" + strings.Repeat("x", 128<<10-4) + "</a>", d + "<b/>"}, []int{0, 0}},
	} {
		var want []string
		for i, file := range c.files {
			want = append(want, fmt.Sprintf("in:%d=%s", c.lines[i], file))
		}
		if got := list(t, joined(inputOf("in", strings.Join(c.files, "")))); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s:\ngot  %.300q\nwant %.300q", name, got, want)
		}
	}
}

func TestAMemberIsNotReadOnceTheContextIsDone(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := unpack.Members(ctx, inputOf("in", tarOf("a", "1")), whole, func(member record.Input) error {
		cancel()
		_, err := io.ReadAll(member.Reader())
		return err
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

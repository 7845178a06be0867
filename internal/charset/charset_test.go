package charset_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"example.com/idocdb/internal/charset"
)

func TestUnits(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]int{"": 3, "Shift_JIS": 2, "EUC-JP": 2, "GBK": 2, "ISO-2022-JP": 2, "UTF-16LE": 1} {
		c, err := charset.Lookup(name)
		if got := c.Units('青'); err != nil || got != want || c.Units('a') != 1 {
			t.Errorf("%s: %d, want %d: %v", name, got, want, err)
		}
	}
}

func TestLabels(t *testing.T) {
	t.Parallel()
	for label, want := range map[string]string{
		"GB2312": "GBK", "Windows-31J": "Shift_JIS", "SJIS": "Shift_JIS", "MS932": "Shift_JIS", "shift-jis": "Shift_JIS", "EUC_KR": "EUC-KR",
		"ISO8859_1": "ISO-8859-1", "8859_1": "ISO-8859-1", "iso88591": "ISO-8859-1", "Latin_1": "ISO-8859-1", "ISO8859_15": "ISO-8859-15",
		"Cp1252": "windows-1252", "ASCII": "US-ASCII", "utf8": "UTF-8", "UTF_8": "UTF-8", "KS_C_5601-1987": "EUC-KR",
		"cp949": "EUC-KR", "MS949": "EUC-KR", "x-windows-949": "EUC-KR", "UHC": "EUC-KR", "cp950": "Big5", "MS950": "Big5", "cp936": "GBK", "cp932": "Shift_JIS",
		"cp874": "windows-874", "win-1251": "windows-1251", "CP-1250": "windows-1250", "cp850": "IBM850", "cp-866": "IBM866", "cp65001": "UTF-8",
		"latin9": "ISO-8859-15", "Latin-2": "ISO-8859-2", "MacRoman": "macintosh", "eucJP": "EUC-JP", "EUC-CN": "GBK", "TIS620": "windows-874",
	} {
		c, err := charset.Lookup(label)
		if again, _ := charset.Lookup(c.Name()); err != nil || c.String() != want || again != c {
			t.Errorf("%s is %v and then %v, want %s: %v", label, c, again, want, err)
		}
	}
	for _, label := range []string{"ISO-2022-KR", "UTF-7", "none"} {
		if c, err := charset.Lookup(label); err == nil {
			t.Errorf("%s is taken for %v", label, c)
		}
	}
}

func TestOf(t *testing.T) {
	t.Parallel()
	const latin = `<?xml version="1.0" encoding='iso8859-1'?>`
	for _, c := range []struct{ name, head, given, want string }{
		{"nothing said", "<a/>", "", "UTF-8"},
		{"declared", "\n" + latin, "", "ISO-8859-1"},
		{"given overrules declared", latin, "cp1252", "windows-1252"},
		{"a mark overrules both", charset.BOM + latin, "cp1252", "UTF-8"},
		{"UTF-16 with a mark", "\xFE\xFF\x00<", "", "UTF-16BE"},
		{"UTF-16 without one", "<\x00a\x00", "", "UTF-16LE"},
		{"a flat IDoc without one", "E\x00D\x00I\x00", "utf-16", "UTF-16LE"},
		{"the same, big-endian", "\x00E\x00D\x00I", "", "UTF-16BE"},
		{"UTF-16 in name only", `<?xml version="1.0" encoding="utf-16"?>`, "", "UTF-8"},
		{"an attribute is no declaration", `<?xml version="1.0"?><a encoding="latin1"/>`, "", "UTF-8"},
	} {
		if got, err := charset.Of(c.head, c.given); err != nil || got.String() != c.want {
			t.Errorf("%s: got %v, %v, want %s", c.name, got, err, c.want)
		}
	}
}

func TestEachPartOfISO8859HasTheControlBytes(t *testing.T) {
	t.Parallel()
	var raw, want string
	for b := byte(0x80); b < 0xA0; b++ {
		raw, want = raw+string([]byte{b, 'a'}), want+string(rune(b))+"a"
	}
	for part := range strings.FieldsSeq("1 2 3 4 5 6 7 8 9 10 13 14 15 16") {
		encoding, _ := charset.Lookup("ISO-8859-" + part)
		text, err := io.ReadAll(encoding.NewReader(strings.NewReader(strings.Repeat(raw, 500)))) // more than any buffer holds
		if err != nil || string(text) != strings.Repeat(want, 500) || !encoding.Has('\u0096') {
			t.Errorf("part %s: read %.20q, %v", part, text, err)
		}
	}
}

func TestBytesComeBackOrAreRefused(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, raw, text string
		lossAt          int
	}{
		{"latin1", "\xE4\x80\n", "ä\u0080\n", 0},
		{"UTF-16LE", "\xFF\xFE\n\x00\x3D\xD8\x00\xDE", charset.BOM + "\n😀", 0},
		{"Shift_JIS", "\x93\xFA", "日", 0},
		{"cp950", "\xB4\xE4a\xA4\x51", "港a十", 0},
		{"iso-8859-8-i", "\x80\xE0", "\u0080א", 0},
		{"iso-8859-11", "\x81\xA1", "\u0081ก", 0},
		{"windows-1252", "\x81", "", 1},
		{"iso-8859-3", "\xA5", "", 1},
		{"ascii", "a\nb\n\xE4", "", 3},
		{"UTF-16LE", "\n\x00\x3D\xD8a\x00", "", 2},
		{"UTF-16BE", "\x00a\x00", "", 1},
	} {
		encoding, err := charset.Lookup(c.name)
		if err != nil {
			t.Fatal(err)
		}
		text, err := io.ReadAll(encoding.NewReader(iotest.OneByteReader(strings.NewReader(c.raw))))
		if c.lossAt > 0 {
			if loss := new(charset.LossError); !errors.As(err, &loss) || loss.Line != c.lossAt {
				t.Errorf("%s %q: got %#v, want a loss in line %d", c.name, c.raw, err, c.lossAt)
			}
			continue
		}
		var raw strings.Builder
		w := encoding.NewWriter(&raw)
		_, writeErr := w.Write(text)
		if err := errors.Join(err, writeErr, w.Close()); err != nil || string(text) != c.text || raw.String() != c.raw {
			t.Errorf("%s %q: read %q, wrote %q, %v", c.name, c.raw, text, raw.String(), err)
		}
	}
}

func TestALargeDocumentIsWrittenInLinearTime(t *testing.T) {
	t.Parallel()
	encoding, _ := charset.Lookup("ISO-8859-2")
	const count = 8 << 20
	var out strings.Builder
	w := encoding.NewWriter(&out)
	start := time.Now()
	_, err := io.WriteString(w, strings.Repeat("aż", count)+"\u0096")
	if err != nil || w.Close() != nil || out.String() != strings.Repeat("a\xBF", count)+"\x96" || time.Since(start) > 15*time.Second {
		t.Errorf("wrote %d bytes in %v: %v", out.Len(), time.Since(start), err)
	}
}

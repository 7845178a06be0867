package unpack

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/record"
)

// Joined emits each of the XML files that were joined into one input, or any other input as it is.
// A declaration after the end of a root element starts a file. Each may have its own encoding.
func Joined(input record.Input, emit func(record.Input) error) error {
	for isFirst := true; ; isFirst = false {
		size, lines, err := firstFile(input, isFirst)
		if err != nil {
			return fmt.Errorf("%s: %w", input.Name, err)
		}
		first := input
		first.Size = size
		if err := emit(first); err != nil || size == input.Size {
			return err
		}
		input.Body, input.Size, input.Line = skip(input, size), input.Size-size, input.Line+lines
	}
}

// skip returns the body without its start. It does not nest readers, since there may be millions of files.
func skip(input record.Input, size int64) io.ReaderAt {
	body, start := input.Body, int64(0)
	if section, ok := body.(*io.SectionReader); ok {
		body, start, _ = section.Outer()
	}
	return io.NewSectionReader(body, start+size, input.Size-size)
}

// betweenFiles matches what may follow a root element, up to the next declaration and its byte order mark.
var betweenFiles = regexp.MustCompile(`^(?s)((?:\s|<!--.*?-->|<\?[^x].*?\?>)*?)_{0,3}<\?xml\s`)

// firstFile returns the size of the input's first file and how many line ends it has. If there is no second, the size is the input's.
func firstFile(input record.Input, lookFirst bool) (size int64, lines int, _ error) {
	var head [256]byte // it has the declaration
	n, err := io.ReadFull(input.Reader(), head[:min(input.Size, int64(len(head)))])
	if err != nil {
		return 0, 0, err
	}
	text := unitsOf(string(head[:n]), input.Encoding)
	if lookFirst && text.width == 1 {
		if found, err := hasLaterDeclaration(input); !found {
			return input.Size, 0, err
		}
	}
	from := func(offset int64) io.Reader {
		at := text.mark + offset*text.width
		return &asciiReader{units: text, source: bufio.NewReader(io.NewSectionReader(input.Body, at, input.Size-at))}
	}
	scanner := xmlscan.New(from(0))
	for range scanner.Children() {
		break // the root is open now
	}
	err = scanner.SkipTo(0)
	if _, isMalformed := errors.AsType[*xmlscan.Error](err); isMalformed { // the reader of messages says why, or reads it as text
		return input.Size, 0, nil
	} else if err != nil {
		return 0, 0, err
	}
	end := scanner.Offset()
	match := betweenFiles.FindReaderSubmatchIndex(bufio.NewReader(io.LimitReader(from(end), xmlscan.MaxHeld)))
	if match == nil {
		return input.Size, 0, nil
	}
	after, err := io.ReadAll(io.LimitReader(from(end), int64(match[3])))
	lines = scanner.Line(end) - 1 + bytes.Count(after, []byte("\n")) + bytes.Count(after, []byte("\r")) - bytes.Count(after, []byte("\r\n"))
	return text.mark + (end+int64(len(after)))*text.width, lines, err
}

// hasLaterDeclaration is a quick search, after which most inputs need no scan.
func hasLaterDeclaration(input record.Input) (bool, error) {
	const mark = "?xml"
	block := make([]byte, min(input.Size, 128<<10))
	for at := int64(len(charset.BOM + "<?")); at < input.Size; at += int64(len(block) - len(mark)) {
		n, err := input.Reader().ReadAt(block, at)
		if err != nil && !errors.Is(err, io.EOF) {
			return false, err
		}
		for rest, found := block[:n], true; found; {
			if _, rest, found = bytes.Cut(rest, []byte(mark)); len(rest) > 0 && rest[0] <= ' ' { // and not xml-stylesheet
				return true, nil
			}
		}
	}
	return false, nil
}

// units says how a text's bytes form code units.
type units struct {
	width, low int64 // the bytes of one, and the index of its low byte
	mark       int64 // the bytes of the byte order mark
	// leads is set if the second byte of a character may look like ASCII. It tells which bytes start such a character.
	leads func(byte) bool
}

func unitsOf(head, named string) units {
	u := units{width: 1}
	switch encoding, _ := charset.Of(head, named); encoding.String() {
	case "Shift_JIS":
		u.leads = func(b byte) bool { return b > 0x80 && b < 0xA0 || b >= 0xE0 }
	case "GBK", "GB18030", "Big5", "EUC-KR":
		u.leads = func(b byte) bool { return b > 0x80 }
	case "UTF-16LE":
		u.width = 2
	case "UTF-16BE":
		u.width, u.low = 2, 1
	}
	for _, mark := range []string{charset.BOM, "\xFF\xFE", "\xFE\xFF"} {
		if strings.HasPrefix(head, mark) {
			u.mark = int64(len(mark))
		}
	}
	return u
}

// asciiReader gives one byte for each code unit, with a stand-in for those beyond ASCII.
// So markup can be found at its offset in the file, whatever the encoding is.
type asciiReader struct {
	units
	source    *bufio.Reader
	afterLead bool
}

// standIn returns _ for a part of a byte order mark. Otherwise it returns one of many letters, so that the names of attributes still differ.
func standIn(unit int) byte {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	if unit == 0xFEFF || unit == 0xEF || unit == 0xBB || unit == 0xBF || unit == 0xFE || unit == 0xFF {
		return '_'
	}
	return letters[unit%len(letters)]
}

func (r *asciiReader) Read(p []byte) (int, error) {
	width := int(r.width)
	raw, err := r.source.Peek(min(len(p)*width, r.source.Size()))
	n := len(raw) / width
	for i := range n {
		unit := int(raw[i*width+int(r.low)])
		if width == 2 {
			unit |= int(raw[i*width+1-int(r.low)]) << 8
		}
		if p[i] = byte(unit); unit >= 0x80 || r.afterLead {
			p[i] = standIn(unit)
		}
		r.afterLead = !r.afterLead && r.leads != nil && r.leads(byte(unit))
	}
	if n == 0 {
		return 0, err
	}
	_, err = r.source.Discard(n * width)
	return n, err
}

package definition

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/xsd"
	"example.com/idocdb/record"
)

const headSize = 4 << 10

var exportKeyword = regexp.MustCompile(`(?m)(^|\r)\s*BEGIN_(RECORD_SECTION|SEGMENT_SECTION|IDOC)\s`)

// Is reports whether an input is a schema, a WSDL or a parser export. It reads only the start.
func Is(input record.Input) (bool, error) {
	set, start, err := startOf(input)
	if strings.HasPrefix(start, "<") {
		return xsd.IsRoot(rootName(set.NewReader(input.Reader()))), nil
	}
	return exportKeyword.MatchString(start + "\n"), err
}

// startOf returns the charset of an input and its first text, which is empty if the charset is unknown.
func startOf(input record.Input) (set charset.Charset, _ string, _ error) {
	first, err := io.ReadAll(io.LimitReader(input.Reader(), headSize))
	if err != nil {
		return set, "", err
	}
	head, encoding := string(first), input.Encoding
	switch strings.IndexByte(head, 0) { // UTF-16 without a byte order mark
	case 0:
		encoding = "UTF-16BE"
	case 1:
		encoding = "UTF-16LE"
	}
	set, unknown := charset.Of(head, encoding)
	if unknown != nil {
		return set, "", nil //nolint:nilerr // the reader of documents reports it
	}
	start, _ := io.ReadAll(set.NewReader(strings.NewReader(head))) // it may end in mid-character
	return set, strings.TrimSpace(strings.TrimPrefix(string(start), charset.BOM)), nil
}

// rootName returns the name of the first element in r, or else the zero name.
func rootName(r io.Reader) xml.Name {
	decoder := xml.NewDecoder(r)
	decoder.Strict = false // a schema's first tag may use its entities
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for {
		token, err := decoder.Token()
		if start, ok := token.(xml.StartElement); ok || err != nil {
			return start.Name
		}
	}
}

// read returns the text of a definition. A [*record.Problem] refuses it.
func read(input record.Input) (string, error) {
	if input.Size > xsd.MaxFileSize {
		return "", &record.Problem{Reason: record.Unusable, File: input.Name, Cause: fmt.Sprintf("a definition may have at most %d MiB", xsd.MaxFileSize>>20)}
	}
	set, _, errStart := startOf(input)
	text, err := io.ReadAll(set.NewReader(input.Reader()))
	if err == nil && !utf8.Valid(text) { // SAP GUI saves Latin-1 without declaring it
		latin1, _ := charset.Lookup("ISO-8859-1")
		text, err = io.ReadAll(latin1.NewReader(input.Reader()))
	}
	if loss, ok := errors.AsType[*charset.LossError](err); ok {
		err = &record.Problem{Reason: record.Unusable, File: input.Name, Line: loss.Line, Cause: loss.Error()}
	}
	return strings.TrimPrefix(string(text), charset.BOM), cmp.Or(errStart, err)
}

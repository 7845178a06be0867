package definition

import (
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

// A kind is what an input is.
type kind int

const (
	other kind = iota
	schemaOrWSDL
	parserExport
)

// read returns the text of a definition. Of any other input it reads only the start. An [*Error] refuses the definition.
func read(input record.Input) (text string, _ kind, _ error) {
	k, set, err := recognize(input)
	switch {
	case k == other:
		return "", k, err
	case input.Size > xsd.MaxFileSize:
		return "", k, &Error{File: input.Name, Cause: fmt.Sprintf("a definition may have at most %d MiB", xsd.MaxFileSize>>20)}
	}
	text, err = decode(input, set)
	if loss, ok := errors.AsType[*charset.LossError](err); ok {
		err = &Error{File: input.Name, Line: loss.Line, Cause: loss.Error()}
	}
	return text, k, err
}

var exportKeyword = regexp.MustCompile(`(?m)(^|\r)\s*BEGIN_(RECORD_SECTION|SEGMENT_SECTION|IDOC)\s`)

// recognize returns the kind of an input, and its charset. Whatever is wrong with other
// input is left for its own reader to report.
func recognize(input record.Input) (_ kind, set charset.Charset, _ error) {
	first, err := io.ReadAll(io.LimitReader(input.Reader(), headSize))
	if err != nil {
		return other, set, err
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
		return other, set, nil //nolint:nilerr // the reader of documents reports it
	}
	start, _ := io.ReadAll(set.NewReader(strings.NewReader(head))) // it may end in mid-character
	text := strings.TrimSpace(strings.TrimPrefix(string(start), charset.BOM))
	switch isXML := strings.HasPrefix(text, "<"); {
	case isXML && xsd.IsRoot(rootName(set.NewReader(input.Reader()))):
		return schemaOrWSDL, set, nil
	case !isXML && exportKeyword.MatchString(text+"\n"):
		return parserExport, set, nil
	}
	return other, set, nil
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

// decode reads invalid UTF-8 as Latin-1, because SAP GUI saves Latin-1 without declaring it.
func decode(input record.Input, set charset.Charset) (string, error) {
	text, err := io.ReadAll(set.NewReader(input.Reader()))
	if err == nil && !utf8.Valid(text) {
		latin1, _ := charset.Lookup("ISO-8859-1")
		return decode(input, latin1)
	}
	return strings.TrimPrefix(string(text), charset.BOM), err
}

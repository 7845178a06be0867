package codec

import (
	"encoding/base64"
	"regexp"
	"strings"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/record"
)

// This file names the inputs that users often have and that idocdb does not read, so that each gets advice that works.

// containerCause says how to get the documents out of a file that starts with head, or returns "".
func containerCause(head string) string {
	const extract = "it is signed (PKCS #7, as in a .p7m file); extract its content with `openssl cms -verify -noverify -inform "
	const files = " -in FILE -out FILE.xml`, and load that"
	decoded, _ := base64.StdEncoding.DecodeString(head[:min(len(head), 32)])
	switch {
	case strings.HasPrefix(strings.TrimLeft(head, blanks), "%PDF-"):
		return "it is a PDF; if it has XML in it, as Factur-X and ZUGFeRD do, extract that with `pdfdetach -saveall FILE`, and load it"
	case isSignedData(head):
		return extract + "DER" + files
	case isSignedData(string(decoded)):
		return extract + "DER" + files + "; this one is in base64, so decode it first with `base64 -d`"
	case strings.HasPrefix(head, "-----BEGIN PKCS7"), strings.HasPrefix(head, "-----BEGIN CMS"):
		return extract + "PEM" + files
	}
	for magic, name := range otherArchives {
		if strings.HasPrefix(head, magic) {
			return "it is packed with " + name + ", and only zip, gzip and tar are read; unpack it, and load the files"
		}
	}
	return ""
}

var otherArchives = map[string]string{
	"7z\xBC\xAF\x27\x1C": "7-Zip", "Rar!\x1A\x07": "RAR", "\xFD7zXZ\x00": "xz", "\x28\xB5\x2F\xFD": "zstd",
	"BZh1": "bzip2", "BZh2": "bzip2", "BZh3": "bzip2", "BZh4": "bzip2", "BZh5": "bzip2", "BZh6": "bzip2", "BZh7": "bzip2", "BZh8": "bzip2", "BZh9": "bzip2",
}

func isSignedData(head string) bool {
	const sequence, signedData = "\x30", "\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02"
	return strings.HasPrefix(head, sequence) && strings.Contains(head[:min(len(head), 20)], signedData)
}

// unsupportedHeadSize is how much of a text is searched for the signs of an unsupported form.
const unsupportedHeadSize = 32 << 10

const (
	notADefinition = ", which is not read; in transaction WE60, export the IDoc type with Documentation, Parser or XML Schema instead"
	whatIsRead     = ", which is not read; idocdb reads SAP's own IDoc XML, with an <IDOC> element and an element for each field, and flat files"
)

// unsupportedForms are tried in order, and only on a text in which no mapping has found a document.
var unsupportedForms = []struct {
	word  string // in lower case. Looking for it first spares most texts the slow search
	signs *regexp.Regexp
	cause string
}{
	{
		"idocdata", regexp.MustCompile(`<(\w+:)?idocData[\s>]`),
		"it is an IDoc as BizTalk and Logic Apps write it, in <idocData>" + whatIsRead + "; if that element holds the records as text, save them as a flat file",
	},
	{
		"sdata", regexp.MustCompile(`(?s)<(\w+:)?(EDI_DD40|IDOC_DATA_REC_40)[\s>].*<(\w+:)?SDATA[\s>]`),
		"it is an IDoc as BizTalk, Logic Apps and RFC calls write it, with its fields packed into EDI_DD40/SDATA" + whatIsRead,
	},
	{"<!element", regexp.MustCompile(`(?s)^\s*(<\?xml[^>]*>|<!--.*?-->|<!DOCTYPE[^\[>]*\[|\s)*<!ELEMENT\s.*\b(IDOC|` + idoc.ControlRecord + `)\b`), "it is the DTD of an IDoc type" + notADefinition},
	{"typedef", regexp.MustCompile(`(?is)^\s*(/\*|#|typedef).*(\bidoc\b.*typedef\s+struct|typedef\s+struct\s+(edi_d[cd]|[ez][12]))`), "it is the C header of an IDoc type" + notADefinition},
	{"<html", regexp.MustCompile(`(?is)^\s*(<\?xml[^>]*>|<!--.*?-->|<!doctype[^>]*>|\s)*<html[\s>].*(\bidoc|\b[ez][12][a-z]{2}\w+)`), "it is an HTML page, such as the documentation of an IDoc type" + notADefinition},
	{
		"", regexp.MustCompile(`(?is)^\s*[^<\s].*\b[ez][12][a-z]{2}\w+.*(segment ?defini|min\. ?(number|anzahl)|(internal data type|interner datentyp))`),
		"it is a saved list of an IDoc type's documentation" + notADefinition,
	},
}

// unsupportedProblem names the form of an input that starts with head, or returns nil.
func unsupportedProblem(head string, encoding charset.Charset) *record.Problem {
	if cause := containerCause(head); cause != "" {
		return &record.Problem{Reason: record.Malformed, Cause: cause}
	}
	text := strings.TrimPrefix(encoding.Preview(head), charset.BOM)
	lower := strings.ToLower(text)
	for _, form := range unsupportedForms {
		if strings.Contains(lower, form.word) && form.signs.MatchString(text) {
			return &record.Problem{Reason: record.Unclaimed, Cause: form.cause}
		}
	}
	return nil
}

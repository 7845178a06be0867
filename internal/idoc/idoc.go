// Package idoc holds what SAP has fixed about IDocs: the control record, the
// names of segments, the markers and the namespace of the XML form, and what is
// known about common fields and qualifiers.
//
// Stored documents are written and identified by these rules. Only the field
// dictionary, the quoted fields and the qualifiers may change freely, since they
// merely guide inference.
package idoc

import (
	"fmt"
	"regexp"
	"strings"
)

const (
	// Element is the XML element around one IDoc.
	Element = "IDOC"
	// SOAPNamespace is the namespace of the packets that SAP sends in SOAP.
	SOAPNamespace = "urn:sap-com:document:sap:idoc:soap:messages"
	// SOAPContentType asks SAP to take one IDoc, and to ignore it if it has seen its message id.
	SOAPContentType = "application/x-sap.idoc"
	// MessageIDPrefix comes before the message id in [ArchiveField].
	MessageIDPrefix = "urn:sap.com:msgid="
	// NoData is the text that tells the receiver to leave a field unchanged.
	NoData = "/"
	// HeaderLength is the number of characters before the fields in a flat data record.
	HeaderLength = 63
)

// The field of a segment of master data that says what to do with it, and those of its values that do not insert or update.
const (
	FunctionField  = "MSGFN"
	FunctionDelete = "003"
	FunctionIgnore = "023"
)

// The markers are attributes that only the XML form has. They are named as in a mapping.
const (
	BeginMarker   = "@BEGIN"   // on the IDOC element
	SegmentMarker = "@SEGMENT" // on each segment
	MarkerText    = "1"        // the value of both
)

// IsMarker reports whether name is [BeginMarker] or [SegmentMarker].
func IsMarker(name string) bool { return name == SegmentMarker || name == BeginMarker }

// xmlSlash stands in XML for the slashes around a namespace, as in /POSDW/E1X.
const xmlSlash = "_-"

// XMLName returns the name of a type or segment as SAP writes it in XML.
func XMLName(name string) string { return strings.ReplaceAll(name, "/", xmlSlash) }

// SAPName is the reverse of [XMLName].
func SAPName(xmlName string) string { return strings.ReplaceAll(xmlName, xmlSlash, "/") }

var needsEscape = regexp.MustCompile(`^\d|[^\w\pL/]`)

// EscapedXMLName is [XMLName] for a name from a definition. It also writes other
// special characters, and a leading digit, as SAP does: in hexadecimal.
func EscapedXMLName(name string) string {
	escape := func(character string) string { return fmt.Sprintf("_--%X", character) }
	return XMLName(needsEscape.ReplaceAllStringFunc(name, escape))
}

// FlatNames returns the names that a flat file may use for a segment, without
// their version: its type, such as E1EDK01, and then its definition, E2EDK01.
func FlatNames(xmlName string) []string {
	name := SAPName(xmlName)
	if at := strings.LastIndexByte(name, '/') + 2; at < len(name) && name[at] == '1' {
		return []string{name, name[:at] + "2" + name[at+1:]}
	}
	return []string{name}
}

// CutVersion removes the three digits at the end of a name such as E2EDK01005, and reports whether it had them.
func CutVersion(name string) (_ string, found bool) {
	at := len(name) - len("005")
	if at <= 0 || strings.Trim(name[at:], "0123456789") != "" {
		return name, false
	}
	return name[:at], true
}

var segmentName = regexp.MustCompile(`^[EYZ]1[A-Z_]`)

// LooksLikeSegment reports whether name follows the convention for SAP's and customers' segment types.
func LooksLikeSegment(name string) bool { return segmentName.MatchString(name) }

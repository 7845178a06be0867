package codec

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/xmlscan"
)

// WithMessageID returns a copy of an IDoc in XML whose ARCKEY is SAP's form of a message id. It works on the text, so
// it does not matter whether the old ARCKEY came from a column or from the residue, or whether there was one.
func WithMessageID(text []byte, id string) ([]byte, error) {
	var t xmlscan.Tree
	if err := t.Parse(asString(text)); err != nil {
		return nil, err
	}
	root := &t.Elements[0]
	prefix := t.Name(root)
	prefix = prefix[:strings.IndexByte(prefix, ':')+1]
	element := func(name, attributes, content string) string {
		return "<" + prefix + name + attributes + ">" + content + "</" + prefix + name + ">"
	}
	splice := func(from, to int32, with string) []byte { return slices.Concat(text[:from], []byte(with), text[to:]) }
	// insert puts a child into an element at an offset. An element such as <a/> is opened first.
	insert := func(parent *xmlscan.Element, at int32, child string) []byte {
		if parent.Open == parent.End {
			return splice(parent.AttributesEnd, parent.End, ">"+child+"</"+t.Name(parent)+">")
		}
		return splice(at, at, child)
	}
	field := element(idoc.ArchiveField, "", idoc.MessageIDPrefix+id)

	i := int32(1)
	for i < root.Next && !idoc.IsControl(localName(t.Name(&t.Elements[i]))) {
		i = t.Elements[i].Next
	}
	if i == root.Next {
		return insert(root, root.Open, element(idoc.ControlRecord, ` SEGMENT="1"`, field)), nil
	}
	control := &t.Elements[i]
	at, lead := control.Open, ""
	for k := i + 1; k < control.Next; k = t.Elements[k].Next {
		switch e := &t.Elements[k]; localName(t.Name(e)) {
		case idoc.ArchiveField:
			return splice(e.Start, e.End, field), nil
		case idoc.SerialField: // it comes after ARCKEY
		default:
			before := t.Text[:e.Start]
			at, lead = e.End, before[len(strings.TrimRight(before, blanks)):]
		}
	}
	return insert(control, at, lead+field), nil
}

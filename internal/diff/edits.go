package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// A Version is one text of a document that has a mapping.
type Version struct {
	Style *codec.Style
	codec.RawDocument
	trustsScanner bool
}

func (v Version) tree(coder *codec.Coder) (*tree.Node, error) {
	if v.Style.Form != codec.XML || v.trustsScanner {
		return coder.Tree(v.Style, v.RawDocument)
	}
	return ParseXML(v.Text, v.Line, v.Style.Scope...)
}

// Versions compares two versions of a document.
func Versions(coder *codec.Coder, was, is Version) ([]Located, error) {
	a, errA := was.tree(coder)
	b, errB := is.tree(coder)
	if err := cmp.Or(errA, errB); err != nil {
		return nil, err
	}
	r := Comparer{IgnoresNamespaces: was.Style.Form != is.Style.Form}
	if r.IgnoresNamespaces {
		DropWhatFlatLacks(a)
		DropWhatFlatLacks(b)
	}
	return r.Compare(nil, nil, a, b), nil
}

// DropWhatFlatLacks removes what only XML can show: markers, empty fields, and blanks at the end of a text.
func DropWhatFlatLacks(n *tree.Node) {
	n.Children = slices.DeleteFunc(n.Children, func(child *tree.Node) bool {
		if DropWhatFlatLacks(child); len(child.Children) > 0 {
			return false
		}
		if child.Text = strings.TrimRight(child.Text, " "); isBlank(child.Text) && idoc.LooksLikeSegment(child.Name) {
			child.Text = "" // the indentation of an empty segment
			return false
		}
		return child.Text == "" || idoc.IsMarker(child.Name)
	})
}

// Resolve returns the mapped element of each node on the trail, or nil where there is none. It also
// writes the Path as the mapping does. What is unmapped keeps the name that it has in the document.
func (d *Located) Resolve(m *metadata.Mapping) []*metadata.Element {
	var matcher codec.Matcher
	elements := []*metadata.Element{m.Root}
	d.Path = finding.RootPath
	for i, n := range d.Trail[1:] {
		e := matcher.Child(elements[i], d.Trail[i], n)
		if elements = append(elements, e); e != nil {
			d.Path = e.Path
		} else {
			d.Path = strings.TrimPrefix(d.Path+"/"+FullName(d.Trail[:i+2]), finding.RootPath+"/")
		}
	}
	return elements
}

// Edits returns how one version differs from an earlier one, with the row and the place of each difference.
func Edits(coder *codec.Coder, was, is Version) (edits []finding.Finding, _ error) {
	differences, err := Versions(coder, was, is)
	places := Places{}
	for _, d := range differences {
		d.Row, d.Place = places.describeRows(d.Trail, d.Resolve(is.Mapping)), places.Of(d.InB)
		edits = append(edits, d.Finding)
	}
	return edits, err
}

// Places numbers nodes among their siblings of the same name, from 1.
type Places map[*tree.Node]int

// Of returns the place of the last of some nodes that lead down from a root, such as /E1EDP01[5]/MENGE[1].
func (p Places) Of(nodes []*tree.Node) string {
	var b strings.Builder
	for i, n := range nodes[1:] {
		fmt.Fprintf(&b, "/%s[%d]", n.Name, p.number(nodes[i], n))
	}
	return b.String()
}

func (p Places) number(parent, n *tree.Node) int {
	if p[n] == 0 {
		counts := map[string]int{}
		for _, child := range parent.Children {
			counts[child.Name]++
			p[child] = counts[child.Name]
		}
	}
	return p[n]
}

// describeRows names the rows on the way down to a node, such as "E1EDP01 item 50, E1EDP19 no. 2 (QUALF 002)".
func (p Places) describeRows(nodes []*tree.Node, elements []*metadata.Element) string {
	var rows []string
	for i, n := range nodes[1:] {
		e := elements[i+1]
		if e == nil || !e.Repeats {
			continue
		}
		name := n.Name
		if number := p.number(nodes[i], n); number > 1 || hasSiblingOfSameName(nodes[i], n) {
			name += fmt.Sprint(" no. ", number)
		}
		switch field := identifyingField(n, nodes[len(nodes)-1], e); {
		case field == nil:
		case idoc.IsItemNumber(field.Name) && strings.Trim(field.Text, "0") != "":
			name = n.Name + " item " + record.Excerpt(strings.TrimLeft(field.Text, "0"))
		default:
			name += fmt.Sprintf(" (%s %.40s)", field.Name, field.Text)
		}
		rows = append(rows, name)
	}
	return strings.Join(rows, ", ")
}

func hasSiblingOfSameName(parent, n *tree.Node) bool {
	return slices.ContainsFunc(parent.Children, func(other *tree.Node) bool { return other != n && other.Name == n.Name })
}

// identifyingField returns the field that best says which row this is: its item number, or else the first that has not changed.
func identifyingField(row, changed *tree.Node, e *metadata.Element) *tree.Node {
	fields := slices.DeleteFunc(slices.Clone(row.Children[:min(len(row.Children), len(e.Children))]), func(n *tree.Node) bool {
		return strings.TrimSpace(n.Text) == "" || n == changed || idoc.IsMarker(n.Name) || idoc.PrecedesQualifier(n.Name)
	})
	return cmp.Or(slice.Find(fields, func(n *tree.Node) bool { return idoc.IsItemNumber(n.Name) }), cmp.Or(fields...))
}

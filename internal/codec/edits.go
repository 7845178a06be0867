package codec

import (
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// An Edit is a difference between two versions of a document, described for people. It is outbound.Change.
type Edit struct {
	Path, Kind, Was, Is string
	Line                int
	Row, Place          string
}

// A Version is one text of a document.
type Version struct {
	Style *Style
	RawDocument
}

// Edits returns how the content of one version differs from that of an earlier one.
func (c *Coder) Edits(was, is Version) ([]Edit, error) {
	a, err := c.IndependentTree(was.Style, was.RawDocument)
	if err != nil {
		return nil, err
	}
	b, err := c.IndependentTree(is.Style, is.RawDocument)
	if err != nil {
		return nil, err
	}
	if was.Style.Form != is.Style.Form {
		dropWhatFlatLacks(a)
		dropWhatFlatLacks(b)
	}
	var edits []Edit
	places := Places{}
	for _, d := range diff.Compare(a, b) {
		edit := Edit{Path: d.Path, Kind: string(d.Kind), Line: d.Line, Place: places.Of(d.InB)}
		edit.Was, edit.Is = record.Excerpts(d.A, d.B)
		edit.Row = c.describeRows(is.Mapping, append(d.Ancestors, d.Node), places)
		edits = append(edits, edit)
	}
	return edits, nil
}

// dropWhatFlatLacks removes attributes and empty fields.
func dropWhatFlatLacks(n *tree.Node) {
	n.Children = slices.DeleteFunc(n.Children, func(child *tree.Node) bool {
		dropWhatFlatLacks(child)
		return child.IsAttribute() || child.Text == "" && len(child.Children) == 0
	})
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
func (c *Coder) describeRows(m *metadata.Mapping, nodes []*tree.Node, places Places) string {
	var rows []string
	matcher, e := new(Matcher), m.Root
	for i, n := range nodes[1:] {
		if e = matcher.Child(e, nodes[i], n); e == nil || !e.Repeats {
			continue
		}
		name := n.Name
		if number := places.number(nodes[i], n); number > 1 || hasSiblingOfSameName(nodes[i], n) {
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
	if len(fields) == 0 {
		return nil
	}
	return fields[max(0, slices.IndexFunc(fields, func(n *tree.Node) bool { return idoc.IsItemNumber(n.Name) }))]
}

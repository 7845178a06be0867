package tune

import (
	"cmp"
	"encoding/xml"
	"slices"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/sqlname"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/internal/xsd"
	"example.com/idocdb/metadata"
)

// A place is an element with the path that leads to it.
type place struct {
	*metadata.ElementSpec
	path    path
	xmlPath string
	parent  *metadata.ElementSpec
	inRow   int // how many steps of the path lie below the enclosing table's element
	// content is what a schema says that it holds, and route is the declarations of the steps. Both are nil if one is not declared.
	content *xsd.Content
	route   []*xsd.Element
}

// placesBelow lists the descendants of e in mapping order, without going below those where stop holds.
func (n namer) placesBelow(e place, stop func(*metadata.ElementSpec) bool) []place {
	var places []place
	for _, child := range e.Children {
		p := place{ElementSpec: child, path: append(slices.Clip(e.path), wordsOf(child.Name)), xmlPath: e.xmlPath + "/" + child.Name, parent: e.ElementSpec, inRow: 1}
		if !isTable(e.ElementSpec) {
			p.inRow += e.inRow
		}
		if declared := n.declarationOf(child, e.content); declared != nil {
			p.content, p.route = declared.Content(), append(slices.Clip(e.route), declared)
		}
		if places = append(places, p); !stop(child) {
			places = append(places, n.placesBelow(p, stop)...)
		}
	}
	return places
}

// fieldsOfRow lists the entries that have a column in a table, its own element last.
func fieldsOfRow(table *metadata.ElementSpec) []place {
	own := place{ElementSpec: table}
	return slices.DeleteFunc(append(namer{}.placesBelow(own, isTable), own), func(p place) bool {
		return p.Format == "" || p.ElementSpec != table && isTable(p.ElementSpec)
	})
}

func never(*metadata.ElementSpec) bool { return false }

// declarationOf finds a child among what a schema lets its parent hold. A mapping need not state an element's namespace.
func (n namer) declarationOf(child *metadata.ElementSpec, parent *xsd.Content) *xsd.Element {
	if parent == nil {
		return nil
	}
	name := xml.Name{Local: localName(child.Name)}
	prefix := prefixOf(child.Name)
	if prefix != "" {
		name.Space = cmp.Or(n.namespaces[prefix], xmlscan.XMLNamespace) // only xml needs no declaration
	}
	if declared := parent.Child(name, isAttribute(child)); declared != nil || prefix != "" || isAttribute(child) {
		return declared
	}
	if declared := parent.Child(xml.Name{Space: n.rootNamespace, Local: name.Local}, false); declared != nil {
		return declared
	}
	if i := slices.IndexFunc(parent.Children, func(e *xsd.Element) bool { return e.Name.Local == name.Local && !e.Attribute }); i >= 0 {
		return parent.Children[i]
	}
	return nil
}

// stepsFromRole counts the steps from the wrapper that names p's party. Without one, it returns 1.
// It stops at the enclosing table only if a schema fixes that table, since more samples must not shorten a name.
func (p place) stepsFromRole() int {
	steps := len(p.path)
	if p.content != nil {
		steps = p.inRow
	}
	isRole := func(step []string) bool { return slices.ContainsFunc(step, roleWords.has) }
	if i := slices.IndexFunc(p.path.tail(steps), isRole); i >= 0 {
		return steps - i
	}
	return 1
}

// A namer names the tables and columns of a mapping.
type namer struct {
	speller
	schema        *schemaNames // may be nil
	rootNamespace string
	namespaces    map[string]string // by the mapping's prefixes
	// isWhole means that no sample will add a table, as with an IDoc definition.
	isWhole  bool
	observed map[*metadata.ElementSpec]*element // may be nil
}

// nameAll names the tables and columns at and below root.
func nameAll(root *metadata.ElementSpec, namespaces map[string]string, o *observation, observed map[*metadata.ElementSpec]*element) {
	n := namer{speller: speller{wordsOf(root.Name)}, rootNamespace: o.namespace, namespaces: namespaces, isWhole: o.definition != nil, observed: observed}
	start := place{ElementSpec: root}
	if o.declared.Element != nil {
		n.schema, start.content = newSchemaNames(n.speller, o.declared.Element), o.declared.Content()
	}
	tables := slices.DeleteFunc(n.placesBelow(start, never), func(p place) bool { return !isTable(p.ElementSpec) })
	claimants := make([]*claimant, len(tables))
	for i, table := range tables {
		claimants[i] = n.claimForTable(table, start.content)
	}
	nameSet{"document": true}.settle(claimants)
	for _, row := range append(tables, start) {
		n.nameColumns(place{ElementSpec: row.ElementSpec, content: row.content})
	}
}

// claimForTable asks for the name of a table's element, after the party that it belongs to, and then for those with more ancestors in front.
func (n namer) claimForTable(table place, root *xsd.Content) *claimant {
	c := &claimant{isDeclared: table.content != nil, assign: func(name string) { table.Table = name }}
	first := table.stepsFromRole()
	if n.schema != nil && !c.isDeclared { // the next sample may have its name under another wildcard
		first = len(table.path)
	}
	for steps := first; steps <= len(table.path); steps++ {
		c.choices = append(c.choices, n.name(table.path.tail(steps)))
	}
	if !c.isDeclared || len(table.path) == 1 { // see claimForColumn
		c.choices = append(c.choices, table.path.String(), n.name(slices.Concat(path{n.root}, table.path)))
	}
	c.choices = append(c.choices, n.lastResort(table.path, table.xmlPath))
	c.rightTo = func(choice int) right {
		switch steps := first + choice; {
		case n.isWhole && steps == len(table.path):
			return granted
		case table.path.repeatsTail(steps): // in a recursion, the outer element keeps the name
			return denied
		case !c.isDeclared && n.schema != nil && n.schema.tablesCalled(c.choices[choice], steps+1) > 0:
			return denied
		case !c.isDeclared:
			return undecided
		case steps < len(table.path) && n.schema.tablesCalled(c.choices[choice], len(table.path)+1) > 1,
			steps > len(table.path) && n.schema.tablesCalled(c.choices[choice], steps) > 0:
			return denied
		}
		return n.schema.rightTo(c.choices[choice], root, table.route, true)
	}
	return c
}

// nameColumns names each field of a row by its whole path from there: the shortest
// unique name would make the seller's street look like the invoice's.
func (n namer) nameColumns(row place) {
	var claimants []*claimant
	if own := defaultName(row.Name); row.Format != "" || row.content == nil && n.observed[row.ElementSpec].cameEmpty() {
		c := &claimant{choices: []string{own, own + "_text"}, isDeclared: row.Format != "", rightTo: func(int) right { return granted }}
		if row.Format != "" {
			c.assign = func(name string) { setColumn(row.ElementSpec, name) }
		}
		claimants = append(claimants, c)
	}
	// A field that more samples have moved to a table below, or shown to be a wrapper, keeps its claim, so that its name passes to no other.
	staysBelow := func(e *metadata.ElementSpec) bool { return isTable(e) && (row.content != nil || n.isWhole) }
	for _, p := range n.placesBelow(row, staysBelow) {
		isInRow := p.inRow == len(p.path) && !isTable(p.ElementSpec)
		wasField := p.content == nil && n.observed[p.ElementSpec].cameEmpty()
		if p.Format == "" && !wasField || !isInRow && staysBelow(p.ElementSpec) {
			continue
		}
		c := n.claimForColumn(p, row)
		if isInRow && p.Format != "" {
			c.assign = func(name string) { setColumn(p.ElementSpec, name) }
		}
		claimants = append(claimants, c)
	}
	nameSet{}.settle(claimants)
}

func (n namer) claimForColumn(field, row place) *claimant {
	c := &claimant{isDeclared: field.content != nil}
	if idoc.IsControl(field.parent.Name) && len(field.path) == 2 {
		c.choices = append(c.choices, field.path.tail(1).String())
	}
	c.choices = append(c.choices, n.name(field.path))
	if len(field.path) == 1 {
		c.choices = append(c.choices, path{wordsOf(row.Name), field.path[0]}.String())
	}
	kind := "element"
	if prefix := prefixOf(field.Name); prefix != "" && len(field.path) == 1 {
		c.choices = append(c.choices, sqlname.Default(prefix)+"_"+field.path.String())
	}
	if isAttribute(field.ElementSpec) {
		kind = "attribute"
	}
	// A schema decides only who has the first choice. Two longer paths could meet at a later one, and so move each other.
	if !c.isDeclared || len(field.path) == 1 {
		c.choices = append(c.choices, field.path.String(), field.path.String()+"_"+kind)
	}
	c.choices = append(c.choices, n.lastResort(field.path, field.xmlPath))
	if c.isDeclared {
		c.rightTo = func(choice int) right {
			if row.Format != "" && c.choices[choice] == defaultName(row.Name) {
				return denied
			}
			return n.schema.rightTo(c.choices[choice], row.content, field.route, false)
		}
	}
	return c
}

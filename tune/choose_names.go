package tune

import (
	"cmp"
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/sqlname"
	"example.com/idocdb/internal/xsd"
	"example.com/idocdb/metadata"
)

// A place is an element with the steps that lead to it from a table.
type place struct {
	*element
	words   path
	xmlPath string
	route   []*xsd.Element // the declarations of the steps
	inRow   int            // how many steps lie below the enclosing table's element
}

// placesBelow lists the descendants of p in mapping order. It may leave out the tables, with all that is in them.
func (p place) placesBelow(entersTables bool) (places []place) {
	for _, e := range p.children {
		below := place{e, append(slices.Clip(p.words), wordsOf(e.local)), p.xmlPath + "/" + e.entry.Name, append(slices.Clip(p.route), e.defined.declared), 1}
		if !p.isTable() {
			below.inRow += p.inRow
		}
		if entersTables || !e.isTable() {
			places = append(append(places, below), below.placesBelow(entersTables)...)
		}
	}
	return places
}

func (e *element) isDeclared() bool { return e.defined.declared != nil }

// stepsFromRole counts the steps from the wrapper that names p's party. Without one, it returns 1.
// It stops at the enclosing table only if a schema fixes that table, since more samples must not shorten a name.
func (p place) stepsFromRole() int {
	steps := len(p.words)
	if p.isDeclared() {
		steps = p.inRow
	}
	isRole := func(step []string) bool { return slices.ContainsFunc(step, roleWords.has) }
	if i := slices.IndexFunc(p.words.tail(steps), isRole); i >= 0 {
		return steps - i
	}
	return 1
}

// A namer finds the best names for the tables and columns of a mapping.
type namer struct {
	speller
	schema *schemaNames // may be nil
	// isWhole means that no sample will add a table, as with an IDoc definition.
	isWhole         bool
	tables, columns map[*element]string
}

// name gives the new tables and columns their best names, as far as these are free.
// Relations has the names of the tables and views that a mapping has already.
func (d *drafter) name(relations nameSet) {
	best := bestNames(d.observation)
	var visit func(e *element, row nameSet, hasView bool)
	visit = func(e *element, row nameSet, hasView bool) {
		if m := e.mapped; m != nil && m == m.Table.Element {
			// Even in a new table below it these are avoided, so that each change stands alone.
			row = d.evolving.takenIn(d.spec.Name+"."+m.Table.Name, slice.Map(m.Table.Columns, func(c *metadata.Column) string { return c.Name }))
		} else if m == nil && e.isTable() {
			row = nameSet{}
		}
		hasView = hasView || e.entry.Identity != nil
		if e.entry.Table != "" && (e.mapped == nil || !e.mapped.Repeats) {
			e.entry.Table = relations.takeTable(best.tables[e], hasView)
		}
		if e.isField() && !e.hasMappedColumn() {
			if name := row.take(best.columns[e]); name != e.defaultName() {
				e.entry.Column = name
			}
		}
		for _, child := range e.children {
			visit(child, row, hasView)
		}
		for i := e.derived; i < len(e.entry.Derive); i++ {
			e.entry.Derive[i].Name = row.take(e.entry.Derive[i].Name)
		}
	}
	visit(d.root, nil, false)
}

// bestNames names all tables and columns as if the mapping were new.
func bestNames(o *observation) *namer {
	n := &namer{speller: speller{wordsOf(o.root.local)}, isWhole: o.definition != nil, tables: map[*element]string{}, columns: map[*element]string{}}
	if slices.ContainsFunc(o.root.all(), (*element).isDeclared) {
		n.schema = newSchemaNames(n.speller, o.declared)
	}
	n.nameColumns(o.root)
	var claimants []*claimant
	for _, p := range (place{element: o.root}).placesBelow(true) {
		if p.isTable() {
			claimants = append(claimants, n.claimForTable(p, o.root.defined.content))
			n.nameColumns(p.element)
		}
	}
	nameSet{"document": true}.settle(claimants, n.tables)
	return n
}

// claimForTable asks for the name of a table's element, after the party that it belongs to, and then for those with more ancestors in front.
func (n *namer) claimForTable(table place, root *xsd.Content) *claimant {
	c := &claimant{isDeclared: table.isDeclared(), owner: table.element}
	first := table.stepsFromRole()
	if n.schema != nil && !c.isDeclared { // the next sample may have its name under another wildcard
		first = len(table.words)
	}
	for steps := first; steps <= len(table.words); steps++ {
		c.choices = append(c.choices, n.name(table.words.tail(steps)))
	}
	if !c.isDeclared || len(table.words) == 1 { // see claimForColumn
		c.choices = append(c.choices, table.words.String(), n.name(slices.Concat(path{n.root}, table.words)))
	}
	c.choices = append(c.choices, n.lastResort(table.words, table.xmlPath))
	c.rightTo = func(choice int) right {
		switch steps := first + choice; {
		case n.isWhole && steps == len(table.words):
			return granted
		case table.words.repeatsTail(steps): // in a recursion, the outer element keeps the name
			return denied
		case !c.isDeclared && n.schema != nil && n.schema.tablesCalled(c.choices[choice], steps+1) > 0:
			return denied
		case !c.isDeclared:
			return undecided
		case steps < len(table.words) && n.schema.tablesCalled(c.choices[choice], len(table.words)+1) > 1,
			steps > len(table.words) && n.schema.tablesCalled(c.choices[choice], steps) > 0:
			return denied
		}
		return n.schema.rightTo(c.choices[choice], root, table.route, true)
	}
	return c
}

// nameColumns names each field of a row by its whole path from there: the shortest
// unique name would make the seller's street look like the invoice's.
//
// A field that more samples have moved to a table below, or shown to be a wrapper, keeps its claim, so that its name passes to no other.
func (n *namer) nameColumns(row *element) {
	if !slices.ContainsFunc(row.inRow(), func(e *element) bool { return e.isField() && !e.hasMappedColumn() }) {
		return
	}
	var claimants []*claimant
	hasClaim := func(e *element) bool { return e.isField() || !e.isDeclared() && e.cameEmpty() }
	if own := row.defaultName(); hasClaim(row) {
		c := &claimant{choices: []string{own, own + "_text"}, isDeclared: row.isField(), rightTo: func(int) right { return granted }}
		if row.isField() {
			c.owner = row
		}
		claimants = append(claimants, c)
	}
	for _, p := range (place{element: row}).placesBelow(!row.isDeclared() && !n.isWhole) {
		if !hasClaim(p.element) {
			continue
		}
		c := n.claimForColumn(p, row)
		if p.isField() && p.inRow == len(p.words) && !p.isTable() {
			c.owner = p.element
		}
		claimants = append(claimants, c)
	}
	nameSet{}.settle(claimants, n.columns)
}

func (n *namer) claimForColumn(field place, row *element) *claimant {
	c := &claimant{isDeclared: field.isDeclared()}
	if idoc.IsControl(field.parent.entry.Name) && len(field.words) == 2 {
		c.choices = append(c.choices, field.words.tail(1).String())
	}
	c.choices = append(c.choices, n.name(field.words))
	if len(field.words) == 1 {
		c.choices = append(c.choices, path{wordsOf(row.local), field.words[0]}.String())
	}
	kind := "element"
	if prefix := field.entryPrefix(); prefix != "" && len(field.words) == 1 {
		c.choices = append(c.choices, sqlname.Default(prefix)+"_"+field.words.String())
	}
	if field.isAttribute() {
		kind = "attribute"
	}
	// A schema decides only who has the first choice. Two longer paths could meet at a later one, and so move each other.
	if !c.isDeclared || len(field.words) == 1 {
		c.choices = append(c.choices, field.words.String(), field.words.String()+"_"+kind)
	}
	c.choices = append(c.choices, n.lastResort(field.words, field.xmlPath))
	if c.isDeclared {
		c.rightTo = func(choice int) right {
			if row.isField() && c.choices[choice] == row.defaultName() {
				return denied
			}
			return n.schema.rightTo(c.choices[choice], row.defined.content, field.route, false)
		}
	}
	return c
}

// genericRoots are root elements that do not say what a document is.
var genericRoots = listOf(`document doc root message data request response`)

// mappingNames names the mapping of each observation after its type or root, or after its
// namespace where that says more. Of several types that want one name, the commonest gets it.
func mappingNames(observations []*observation, taken nameSet) map[*observation]string {
	commonestFirst := slices.SortedStableFunc(slices.Values(observations), func(a, b *observation) int {
		return cmp.Or(b.root.seen-a.root.seen, min(len(b.namespace), 1)-min(len(a.namespace), 1))
	})
	names := map[*observation]string{}
	for _, o := range commonestFirst {
		words := wordsOf(cmp.Or(o.idoc, o.rootName()))
		if len(words) > 1 && len(words[0]) == 1 { // cXML, eInvoice
			words = append([]string{words[0] + words[1]}, words[2:]...)
		}
		name, suffix := strings.Join(words, "_"), namespaceSuffix(o.namespace)
		switch isTaken := taken[schemaName(name)]; {
		case suffix == "" && isTaken && o.document != "":
			name += "_other"
		case suffix == "":
		case genericRoots.has(name), isTaken && strings.Contains(suffix, name):
			name = suffix
		case isTaken:
			name += "_" + suffix
		}
		names[o] = taken.take(schemaName(name))
	}
	return names
}

// schemaName changes a name that PostgreSQL or idocdb has a use for.
func schemaName(name string) string {
	switch {
	case sqlname.IsReserved(name):
		return name + "_document"
	case sqlname.CheckSchema(cutMiddle(name, sqlname.MaxLength)) != nil:
		return "xml_" + name
	}
	return name
}

// namespaceSuffix returns the end of a namespace, from its last part that is more than
// a version: camt_053_001_08 for urn:iso:std:iso:20022:tech:xsd:camt.053.001.08.
func namespaceSuffix(uri string) string {
	parts := strings.FieldsFunc(uri, func(r rune) bool { return r == ':' || r == '/' || r == '#' })
	for i, part := range slices.Backward(parts) {
		if strings.Trim(part, "vV0123456789.-_") != "" {
			return sqlname.Default(strings.Join(parts[i:], "_"))
		}
	}
	return ""
}

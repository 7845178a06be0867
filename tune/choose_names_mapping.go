package tune

import (
	"cmp"
	"slices"
	"strings"

	"example.com/idocdb/internal/sqlname"
	"example.com/idocdb/metadata"
)

// genericRoots are root elements that do not say what a document is.
var genericRoots = listOf(`document doc root message data request response`)

// mappingNames names the mapping of each observation after its type or root, or after its
// namespace where that says more. Of several types that want one name, the commonest gets it.
func mappingNames(observations []*observation, known []*metadata.Mapping, taken nameSet) map[*observation]string {
	commonestFirst := slices.SortedStableFunc(slices.Values(observations), func(a, b *observation) int {
		return cmp.Or(b.root.seen-a.root.seen, min(len(b.namespace), 1)-min(len(a.namespace), 1))
	})
	names := map[*observation]string{}
	for _, m := range known {
		taken[m.Name] = true
	}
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

package tune

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
)

// What lies beyond these limits counts as from an unknown sender.
const (
	maxSenders      = 10_000
	maxSenderLength = 200
)

// A sender is who wrote some samples: one that the mapping has, one value of the field that names the sender, or a group of such values.
type sender struct {
	mapped  *metadata.Sender
	formats *formats // with the formatters of mapped
	values  []string
	field   *element // that has the values, in a group
	// isSettled means that its formats must stay, since stored documents depend on them.
	isSettled bool
	habit     habit   // zero unless it needs formats that the mapping lacks
	group     *sender // the one in which it gets those, if it is not mapped
}

func (s *sender) String() string {
	switch {
	case s.mapped != nil:
		return s.mapped.Name
	case len(s.values) > 1:
		return s.values[0] + " and others"
	}
	return s.values[0]
}

func sortedSenders[V any](m map[*sender]V) []*sender {
	return slices.SortedFunc(maps.Keys(m), func(a, b *sender) int { return cmp.Compare(a.String(), b.String()) })
}

// senders are those of one type's samples.
type senders struct {
	path       string // of the field that names them, as [element] has it; "" until one is found
	byValue    map[string]*sender
	byMapped   map[*metadata.Sender]*sender
	known      []*sender // those whose habit holds only for new fields
	withHabits []*sender // those of the mapping, and the groups
	unknown    notation  // of the samples that have no sender, over all their fields
}

// senderOf returns the sender of a sample, or nil if it is unknown.
func (o *observation) senderOf(root *tree.Node) *sender {
	if mapped := codec.SenderOf(o.mapping, root); mapped != nil {
		return o.senders.byMapped[mapped]
	}
	if o.senders.path == "" {
		o.senders.path = strings.Clone(o.findSenderField(root))
	}
	value, _ := firstText(root, strings.Split(o.senders.path, "/"))
	value = strings.TrimSpace(value)
	s := o.senders.byValue[value]
	if s == nil && value != "" && len(value) <= maxSenderLength && len(o.senders.byValue) < maxSenders && o.isFree(value) {
		s = &sender{values: []string{strings.Clone(value)}}
		o.senders.byValue = put(o.senders.byValue, s.values[0], s)
	}
	return s
}

// isFree reports whether the mapping, if there is one, could get a sender for a value: it must differ from all that it has.
func (o *observation) isFree(value string) bool {
	if o.mapping == nil {
		return true
	}
	field := slice.Find(o.mapping.Elements, func(e *metadata.Element) bool { return localPath(e.Path) == o.senders.path })
	if field == nil || field.Column == nil || len(o.mapping.Senders) > metadata.MaxSenders*9/10 {
		return false
	}
	isOther := func(c metadata.Condition) bool { return c.Field == field.Path && !slices.Contains(c.Values, value) }
	read, outcome := try(field.Column.Format, value)
	return outcome == reproduced && read.Text == value && !o.mapping.Varies(field.Column.Format) &&
		!slices.ContainsFunc(o.mapping.Senders, func(s *metadata.Sender) bool { return !slices.ContainsFunc(s.When, isOther) })
}

func firstText(n *tree.Node, path []string) (text string, found bool) {
	if len(path) == 0 {
		return n.Text, true
	}
	for i := 0; i < len(n.Children) && !found; i++ {
		if n.Children[i].Name == path[0] {
			text, found = firstText(n.Children[i], path[1:])
		}
	}
	return text, found
}

var (
	senderWords = listOf(`sender seller supplier vendor issuer from absender lieferant verkaeufer cedente fornitore emisor emit fournisseur`)
	// partyWords end the names of the fields that tell one party from another.
	partyWords = listOf(`id identifier identity nr no number nummer codice gln iln duns rfc cnpj name`)
	// thingWords name what else a sender numbers, as in SellerOrderId.
	thingWords = listOf(`order invoice item article product part message document reference ref batch lot country paese scheme contact`)
	// otherWords name the parts of a document in which a seller's number is that of something else.
	otherWords = listOf(`product item line article assigned buyer customer`)
)

// findSenderField returns the path of the field that the mapping tells senders by, or else of the first in a sample that names its sender.
func (o *observation) findSenderField(root *tree.Node) string {
	switch {
	case o.mapping != nil && len(o.mapping.SenderFields) > 0:
		return localPath(o.mapping.SenderFields[0].Path)
	case o.idoc != "":
		if i := slices.IndexFunc(root.Children, func(n *tree.Node) bool { return idoc.IsControl(n.Name) }); i >= 0 {
			return root.Children[i].Name + "/" + idoc.SenderField
		}
		return ""
	case o.standard != nil && o.standard.Sender != "":
		return localPath(o.standard.Sender)
	case o.root.visits >= maxSenderSearches:
		return ""
	}
	return senderPath(root, false)
}

// maxSenderSearches is how many samples are searched for a sender, which takes as long as observing them.
const maxSenderSearches = 20

func senderPath(n *tree.Node, isInSender bool) string {
	for _, child := range n.Children {
		words := wordsOf(child.Name)
		last, isSender := words[len(words)-1], isInSender || slices.ContainsFunc(words, senderWords.has)
		if isSender && slices.ContainsFunc(words, thingWords.has) || slices.ContainsFunc(words, otherWords.has) {
			continue
		}
		if isSender && isFilled(child.Text) && (partyWords.has(last) || senderWords.has(last) && last != "from") {
			return child.Name
		}
		if below := senderPath(child, isSender); below != "" {
			return child.Name + "/" + below
		}
	}
	return ""
}

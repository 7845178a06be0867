package tune

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"example.com/idocdb/internal/sqlname"
	"example.com/idocdb/internal/xsd"
)

// A path is the words of each of some nested names, the outermost first.
type path [][]string

// String returns the path as one SQL name, of any length.
func (p path) String() string { return strings.Join(slices.Concat(p...), "_") }

func (p path) tail(steps int) path { return p[max(len(p)-steps, 0):] }

// repeatsTail reports whether the last steps of p also stand earlier in it.
func (p path) repeatsTail(steps int) bool {
	for end := steps; end < len(p); end++ {
		if slices.EqualFunc(p[:end].tail(steps), p.tail(steps), slices.Equal) {
			return true
		}
	}
	return false
}

// withoutRepeats drops the start of a step where the one before ends with it, so
// that SupplierParty/Party/PartyName/Name is supplier_party_name.
func (p path) withoutRepeats() path {
	shorter := slices.Clone(p)
	for i := 1; i < len(p); i++ {
		shorter[i] = p[i][overlap(p[i-1], p[i]):]
	}
	return shorter
}

// overlap counts the words that both end step and start next. A "to" is never dropped: in FromToDate/ToDate
// it says which end is meant. Nor is an equal step, since only that tells the levels of a recursion apart.
func overlap(step, next []string) int {
	for n := min(len(step), len(next)); n > 0 && next[0] != "to" && !slices.Equal(step, next); n-- {
		if slices.Equal(step[len(step)-n:], next[:n]) {
			return n
		}
	}
	return 0
}

var (
	// roleWords name the party that something belongs to. No shortening touches them.
	roleWords = listOf(`buyer seller supplier customer vendor payee payer sender receiver recipient ship bill
		invoicer invoicee consignor consignee dbtr cdtr ownr svcr rcpt invcr invcee`)
	// fillerWords are those that standards put into many names.
	fillerWords = listOf(`supply chain trade applicable specified included associated referenced defined header party
		data dati details information info the of and`)
)

// A brevity says how much the wrappers of a path are shortened. Its last step always stays whole.
type brevity int

const (
	inFull         brevity = iota
	withoutFillers         // and without the words that the root or an earlier step has
	firstWordsWhole
	abbreviated
)

// A speller turns paths into names. A name depends on nothing but its path and the words of the root.
type speller struct{ root []string }

// name returns the longest spelling of p that PostgreSQL allows, or "" if there is none.
func (s speller) name(p path) string {
	for level := inFull; level <= abbreviated; level++ {
		if name := s.spell(p, level); len(name) <= sqlname.MaxLength {
			return name
		}
	}
	return ""
}

func (s speller) spell(p path, level brevity) string {
	return append(s.shorten(p[:len(p)-1], level), p[len(p)-1]).withoutRepeats().String()
}

// mayStart reports whether the name of some path below these wrappers may be the given one.
func (s speller) mayStart(wrappers path, name string) bool {
	for level := inFull; level <= abbreviated; level++ {
		if strings.HasPrefix(name, s.shorten(wrappers, level).withoutRepeats().String()) {
			return true
		}
	}
	return false
}

const abbreviationLength = 4

func abbreviate(word string) string {
	letters := []rune(word)
	return string(letters[:min(len(letters), abbreviationLength)])
}

func (s speller) shorten(wrappers path, level brevity) (shorter path) {
	if level == inFull {
		return slices.Clone(wrappers)
	}
	said := slices.Clone(s.root)
	for _, step := range wrappers {
		fresh := slices.DeleteFunc(slices.Clone(step), func(word string) bool { return slices.Contains(said, word) && !roleWords.has(word) })
		if len(fresh) == 0 {
			continue
		}
		said = append(said, step...)
		words := slices.DeleteFunc(slices.Clone(fresh), fillerWords.has)
		if len(words) == 0 {
			words = fresh[len(fresh)-1:]
		}
		for i, word := range words {
			if (level == abbreviated || level == firstWordsWhole && i > 0) && !roleWords.has(word) {
				words[i] = abbreviate(word)
			}
		}
		shorter = append(shorter, words)
	}
	return shorter
}

// lastResort returns a name that no other path has: as much of p as fits, and a hash of its XML path.
func (s speller) lastResort(p path, xmlPath string) string {
	hash := fnv.New32a()
	hash.Write([]byte(xmlPath))
	suffix := fmt.Sprintf("_%06x", hash.Sum32()>>8)
	name := cmp.Or(s.name(p), s.spell(p, abbreviated))
	return cutMiddle(withLetter(name), sqlname.MaxLength-len(suffix)) + suffix
}

// withLetter makes sure that a name does not start with a digit.
func withLetter(name string) string {
	if name != "" && isDigit(name[0]) {
		return "n" + name
	}
	return name
}

// cutMiddle shortens a name to size bytes, by whole words if it can. Role words go last.
func cutMiddle(name string, size int) string {
	words := strings.Split(name, "_")
	for len(name) > size && len(words) > 2 {
		middle := (len(words) - 1) / 2
		if i := slices.IndexFunc(words[middle:len(words)-1], func(word string) bool { return !roleWords.has(word) }); i >= 0 {
			middle += i
		}
		words = slices.Delete(words, middle, middle+1)
		name = strings.Join(words, "_")
	}
	if len(name) <= size {
		return name
	}
	return strings.ToValidUTF8(name[:size/2], "") + strings.ToValidUTF8(name[len(name)-size/2:], "")
}

// schemaNames answers which path of a schema has a name, without listing the paths: there may be billions.
type schemaNames struct {
	speller
	rows  *rowPlan
	words map[*xsd.Element][]string
	ways  map[*xsd.Content]int // how many paths lead to each, up to two
}

func newSchemaNames(s speller, root *xsd.Element) *schemaNames {
	n := &schemaNames{speller: s, rows: planRows(root), words: map[*xsd.Element][]string{}, ways: map[*xsd.Content]int{}}
	for pending := []*xsd.Content{root.Content()}; len(pending) > 0; pending = pending[1:] {
		if n.ways[pending[0]] < 2 {
			n.ways[pending[0]]++
			for _, child := range pending[0].Children {
				n.words[child] = wordsOf(child.Name.Local)
				pending = append(pending, child.Content())
			}
		}
	}
	return n
}

func (n *schemaNames) isTable(e *xsd.Element) bool { return e.Repeats || n.rows.isLarge[e] }

// tablesCalled counts the tables that could get a name from the end of their path. That end has at most the given number of steps.
func (n *schemaNames) tablesCalled(name string, steps int) (tables int) {
	for content, ways := range n.ways {
		n.search(name, content, steps, true, func(r route) bool {
			isCounted := false // under a shorter end
			for i := 1; i < len(r.path); i++ {
				isCounted = isCounted || n.name(r.path.tail(i)) == name
			}
			if !isCounted {
				tables += ways
			}
			return tables < 2
		})
	}
	return tables
}

// A route is a path of a schema.
type route struct {
	path     path
	elements []*xsd.Element
	content  *xsd.Content // of the last
}

// rightTo says whether a table or a field below start may have a name. Of all paths that spell it, the shortest has it, and an element before an attribute.
func (n *schemaNames) rightTo(name string, start *xsd.Content, claimed []*xsd.Element, forTable bool) right {
	var owner []*xsd.Element
	n.search(name, start, len(claimed)+1, forTable, func(r route) bool {
		last := len(r.elements) - 1
		if owner == nil || len(owner) == len(r.elements) && owner[last].Attribute && !r.elements[last].Attribute {
			owner = r.elements
		}
		return len(owner) == len(r.elements)
	})
	switch {
	case owner == nil:
		return undecided
	case slices.Equal(owner, claimed):
		return granted
	}
	return denied
}

// search visits the routes from start to the tables or fields that spell a name, the shortest first, until visit returns false.
func (n *schemaNames) search(name string, start *xsd.Content, steps int, forTable bool, visit func(route) bool) {
	const maxRoutes = 10_000 // only a schema made of a few words comes near
	routes := []route{{content: start}}
	for i := 0; i < min(len(routes), maxRoutes); i++ {
		r := routes[i]
		said := slices.Concat(append(path{n.root}, r.path...)...) // a short name leaves these words out
		isInName := func(word string) bool { return strings.Contains(name, abbreviate(word)) || slices.Contains(said, word) }
		for _, child := range r.content.Children {
			if !slices.ContainsFunc(n.words[child], isInName) || !forTable && n.isTable(child) {
				continue
			}
			next := route{append(slices.Clip(r.path), n.words[child]), append(slices.Clip(r.elements), child), child.Content()}
			isCandidate := n.isTable(child) || !forTable && (!next.content.HasElements() || next.content.Mixed)
			if isCandidate && n.name(next.path) == name && !visit(next) {
				return
			}
			if len(next.path) < steps && len(next.content.Children) > 0 && n.mayStart(next.path, name) {
				routes = append(routes, next)
			}
		}
	}
}

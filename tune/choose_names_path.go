package tune

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"example.com/idocdb/internal/sqlname"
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

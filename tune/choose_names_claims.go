package tune

import (
	"slices"
	"strconv"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/sqlname"
)

// A nameSet hands out SQL names: each once, and none that would need quotes.
type nameSet map[string]bool

func isPlain(name string) bool {
	return sqlname.Check(name) == nil && !sqlname.IsReserved(name) && !isDigit(name[0])
}

// take returns a name if it is free, and else that name with a number.
func (taken nameSet) take(name string) string {
	name = numbered(withLetter(name), func(name string) bool { return isPlain(name) && !taken[name] })
	taken[name] = true
	return name
}

// takeTable is like take, for a table. If it gets a view of its current state, that name has to fit and be free too.
func (taken nameSet) takeTable(name string, hasView bool) string {
	if !hasView {
		return taken.take(name)
	}
	name = cutMiddle(withLetter(name), sqlname.MaxLength-len(sqlname.Current("_99")))
	name = numbered(name, func(name string) bool { return isPlain(name) && !taken[name] && !taken[sqlname.Current(name)] })
	taken[name], taken[sqlname.Current(name)] = true, true
	return name
}

// numbered returns the first free name among name, name_2 and so on, each cut to fit.
func numbered(name string, free func(string) bool) string {
	candidate := cutMiddle(name, sqlname.MaxLength)
	for n := 2; !free(candidate); n++ {
		suffix := "_" + strconv.Itoa(n)
		candidate = cutMiddle(name, sqlname.MaxLength-len(suffix)) + suffix
	}
	return candidate
}

// A right is what a schema or a definition says about a path's claim to a name.
type right int

const (
	undecided right = iota
	granted
	denied
)

// A claimant is a table or a column that wants a name.
type claimant struct {
	choices    []string // the best first; no other path has the last
	isDeclared bool
	rightTo    func(choice int) right // may be nil
	owner      *element               // nil for a path that only keeps others from its name

	claimed []string
	at      int
	right   right
}

// advance moves to the first possible choice from a position on.
func (c *claimant) advance(from int, taken nameSet) {
	for c.at = from; c.at < len(c.choices)-1; c.at++ {
		if name := c.choices[c.at]; !isPlain(name) || taken[name] || slices.Contains(c.claimed, name) {
			continue
		}
		if c.right = undecided; c.rightTo != nil {
			c.right = c.rightTo(c.at)
		}
		if c.right != denied {
			c.claimed = append(c.claimed, c.choices[c.at])
			return
		}
	}
}

// settle gives each claimant a name. What a schema declares comes first, so that nothing else moves it.
func (taken nameSet) settle(claimants []*claimant, names map[*element]string) {
	for _, isDeclared := range []bool{true, false} {
		taken.settleAmong(slice.Filter(claimants, func(c *claimant) bool { return c.isDeclared == isDeclared }), names)
	}
}

// settleAmong gives a name that two paths claim to neither, unless one has a right to it. More
// samples only add claims, so a name may then go out of use, but it never passes to another path.
func (taken nameSet) settleAmong(claimants []*claimant, names map[*element]string) {
	claims := map[string]int{}
	for _, c := range claimants {
		c.advance(0, taken)
		claims[c.choices[c.at]]++
	}
	for isSettled := false; !isSettled; {
		isSettled = true
		for _, c := range claimants {
			if claims[c.choices[c.at]] > 1 && c.right != granted && c.at < len(c.choices)-1 {
				c.advance(c.at+1, taken)
				claims[c.choices[c.at]]++
				isSettled = false
			}
		}
	}
	for _, c := range claimants {
		if c.owner != nil {
			names[c.owner] = taken.take(c.choices[c.at])
		}
	}
}

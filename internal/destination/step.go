package destination

import (
	"regexp"
	"slices"
)

const (
	// plainWord is in one case, or in humps such as XISOAPAdapter. Or it is a version, such as v2.
	plainWord = `(([A-Za-z][a-z]{0,14}|[A-Z]{1,15})([A-Z][a-z]{3,14})*|[vV]\d\d?(\.\d\d?)?)`
	// shortNumber is a whole step, since several would make a long one.
	shortNumber = `\d{1,4}|\d\d?\.\d\d?`
)

var (
	plainStep  = regexp.MustCompile(`^(|` + shortNumber + `|` + plainWord + `([-_.]` + plainWord + `)*)$`)
	consonants = regexp.MustCompile(`[b-df-hj-np-tv-xz]{5}|[B-DF-HJ-NP-TV-XZ]{5}`)

	uuid    = regexp.MustCompile(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)
	longRun = regexp.MustCompile(`[[:alnum:]]{20,}`)
	word    = regexp.MustCompile(`[0-9]+|[A-Z]*[a-z]+|[A-Z]+`)
)

// isPlain reports whether a step of a path may be shown: it is a short number, or words that one can say.
func isPlain(step string) bool {
	return plainStep.MatchString(step) && !consonants.MatchString(step) && !looksRandom(step)
}

// looksRandom reports whether a step is a UUID, or long with only very short words. Storage format 2 masked these, so it must not change.
func looksRandom(step string) bool {
	const averageWord = 4
	return uuid.MatchString(step) || slices.ContainsFunc(longRun.FindAllString(step, -1), func(run string) bool {
		return len(run) <= averageWord*len(word.FindAllString(run, -1))
	})
}

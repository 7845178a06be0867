package tune

import (
	"fmt"
	"slices"
	"strings"
)

// extendView gives the view of a qualifier the values that the samples have and it lacks, as far as they fit.
// New values go last, so that the view's columns keep their places.
func extendView(qualifier *element) {
	table := qualifier.row()
	old := table.entry.Values
	added := slices.DeleteFunc(valuesThatFit(slices.Concat(old, qualifier.values), table), func(value string) bool { return slices.Contains(old, value) })
	if added = added[:min(len(added), max(maxViewValues-len(old), 0))]; len(added) > 0 {
		table.entry.Values = slices.Concat(old, added)
		table.because(fmt.Sprintf("its view has no columns for the %s %s", table.entry.Qualifier, strings.Join(added, ", ")))
	}
}

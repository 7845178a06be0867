package metadata

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/idocdb/formatter"
)

// merge returns written, which is what a user wrote for old, changed to say wanted. Whatever the change does not concern
// keeps its node, and so its comments, quotes and parameters.
func merge(written, old, wanted node) node {
	if old.equal(wanted) {
		return written
	}
	merged := *wanted.Node
	switch {
	case wanted.isText() && written.isMap() && written.isFlow() && !written.has(formatKey) && written.isOneLine():
		// A fixed value becomes a field in the short form.
	case wanted.isMap() || written.isMap():
		merged = *long(written).Node
		merged.Content = mergeEntries(long(written), long(old), long(wanted))
	case wanted.isText() && written.isText():
		merged.Value = keepParams(written.Value, old.Value, wanted.Value)
	case !wanted.isText():
		if !written.isText() {
			merged = *written.Node
		}
		merged.Content = slices.Clone(wanted.Content)
		for i, item := range wanted.list() {
			if k := slices.IndexFunc(old.list(), item.equal); k >= 0 && !written.isText() {
				merged.Content[i] = written.Content[k]
			}
		}
	}
	merged.LineComment = written.LineComment
	return node{&merged}
}

// long returns an element's value as a map.
func long(n node) node {
	if n.isMap() {
		return n
	}
	format := *n.Node
	format.LineComment, format.FootComment = "", ""
	return newMap(yaml.FlowStyle, entry{newText(formatKey), node{&format}})
}

func mergeEntries(written, old, wanted node) []*yaml.Node {
	var entries, removed []entry
	for _, e := range written.entries() {
		before, had := old.find(e.key.Value)
		after, has := wanted.find(e.key.Value)
		switch {
		case had && has:
			e.value = merge(e.value, before.value, after.value)
		case has: // it was written with its default, such as false or {}
			e.value = merge(e.value, e.value, after.value)
		case had:
			removed = append(removed, e)
			continue
		}
		entries = append(entries, e)
	}

	order := places(wanted)
	byOrder := func(a, b entry) int { return order[a.key.Value] - order[b.key.Value] }
	if kept := slices.DeleteFunc(old.entries(), func(e entry) bool { return order[e.key.Value] == 0 }); !slices.IsSortedFunc(kept, byOrder) {
		slices.SortStableFunc(entries, byOrder)
	}
	for _, e := range wanted.entries() {
		// A default need not be written. But text is the default format only where there are no children.
		before, had := old.find(e.key.Value)
		if written.has(e.key.Value) || had && before.value.equal(e.value) && !wanted.has(elementsKey) {
			continue
		}
		if len(removed) > 0 { // it takes that key's place, and its comments
			key := *removed[0].key.Node
			key.Value, e.value.LineComment = e.key.Value, removed[0].value.LineComment
			e.key, removed = node{&key}, removed[1:]
		}
		next := slices.IndexFunc(entries, func(other entry) bool { return byOrder(other, e) > 0 })
		if next < 0 {
			next = len(entries)
		}
		entries = slices.Insert(entries, next, e)
	}
	return newMap(block, entries...).Content
}

// places returns where each key stands in a map, counted from 1.
func places(n node) map[string]int {
	places := map[string]int{}
	for i, e := range n.entries() {
		places[e.key.Value] = i + 1
	}
	return places
}

// keepParams returns the format wanted, in which the steps that old has too are as the user wrote them.
func keepParams(written, old, wanted string) string {
	masked := formatter.Split(written)
	filled := formatter.Split(old)
	steps := formatter.Split(wanted)
	for i := range min(len(steps), len(filled)) {
		if len(masked) == len(filled) && steps[i] == filled[i] {
			steps[i] = masked[i]
		}
	}
	if format := strings.Join(steps, " | "); maskPattern.MatchString(format) {
		return format
	}
	return wanted
}

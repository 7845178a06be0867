package tune

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
)

// A habit is how a sender writes numbers and dates, by the evidence of all its fields. It says nothing about another sender.
type habit struct {
	notation notation
	orders   []dayOrder
}

// findHabits gives each sender its habit, and puts the new senders that share one into a group.
// A sender all of whose texts the mapping reads needs nothing new in its fields, and joins none.
func (d *drafter) findHabits() {
	shown, lacksFormat, lacksPoint := map[*sender][]*example{}, map[*sender]bool{}, map[*sender]bool{}
	var senderField *element
	for _, e := range d.root.all() {
		if e.path == d.senders.path && e.visits > 0 && e.parent != nil {
			senderField = cmp.Or(senderField, e)
		}
		if len(e.texts.examples) == 0 {
			continue
		}
		field := d.field(e, true)
		isNumber := field.meaning == amount || field.meaning == unknown && field.looksDecimal()
		isMapped := d.hasChosenFormat(e)
		if isMapped {
			isNumber = e.mapped.Column.Type.IsNumber()
		}
		for _, ex := range e.texts.examples {
			if field.meaning == label || !isDayWithYearLast(ex.text) && (!isNumber || !strings.ContainsAny(ex.text, ",.")) {
				continue
			}
			if ex.bySender == nil {
				shown[nil] = append(shown[nil], ex)
			}
			for s, part := range ex.bySender {
				shown[s] = append(shown[s], part)
				if !isMapped || !accepts(s.mapped.Format(e.mapped.Column.Format), part.text) {
					lacksFormat[s], lacksPoint[s] = true, lacksPoint[s] || isMapped && isNumber && fraction.MatchString(part.text)
				}
			}
		}
	}
	for mapped, s := range d.senders.byMapped { // its formats show its habit too
		for _, e := range d.mapping.Elements {
			if e.Column != nil && mapped.Format(e.Column.Format) != e.Column.Format {
				text, _, _ := mapped.Format(e.Column.Format).Format(formatter.Of(telling[e.Column.Type]))
				shown[s] = append(shown[s], &example{text: text, count: 1})
			}
		}
	}
	d.senders.unknown = d.formats.notationOf(field{texts: &texts{examples: shown[nil]}})
	delete(shown, nil)
	// A condition on that field must be able to tell a new sender by its text.
	canAdd := senderField != nil && !decidesType(senderField.defined.value()) && !senderField.hasChildElements()
	groups := map[string]*sender{}
	for _, s := range sortedSenders(shown) {
		all := field{texts: &texts{examples: shown[s]}, sender: s}
		h := habit{d.formats.notationOf(all), slices.DeleteFunc(all.orders(), func(o dayOrder) bool { return o == usualWithPoints })}
		slices.SortFunc(h.orders, func(a, b dayOrder) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		if h.notation == plainNotation && !lacksPoint[s] { // that is the default
			h.notation = notation{}
		}
		list := &d.senders.withHabits
		if s.isSettled || !lacksFormat[s] {
			list = &d.senders.known
		}
		switch key := fmt.Sprint(h, s.isSettled); {
		case h.notation == notation{} && len(h.orders) == 0:
		case s.mapped != nil:
			s.habit, *list = h, append(*list, s)
		case canAdd && lacksFormat[s]:
			if groups[key] == nil {
				groups[key] = &sender{habit: h, field: senderField}
				*list = append(*list, groups[key])
			}
			s.group, groups[key].values = groups[key], append(groups[key].values, s.values...)
		}
	}
}

// hasChosenFormat is false for a new field, and for a text that evolving may still give a type.
func (d *drafter) hasChosenFormat(e *element) bool {
	return e.hasMappedColumn() && (d.evolving == nil || !e.mapped.Column.IsGuess || e.mapped.Column.Type != formatter.Text)
}

// telling has values whose text shows a habit.
var telling = map[formatter.Type]string{formatter.Numeric: "1250.5", formatter.Date: "2001-02-13"}

// A pool is those texts of a field that get one format: a sender's, or those of all the others.
type pool struct {
	*formats
	field
	was string // the typed steps that the mapping has for them, or ""
}

// poolsOf returns the pool of all others, and then one for each sender that has a format of its own, or needs one in a column of type t.
func (f *formats) poolsOf(t formatter.Type, whole field) []pool {
	own := map[*sender][]*example{}
	for _, s := range whole.senders {
		if t == formatter.Numeric && s.habit.notation != (notation{}) { // even in a field that it has not filled yet
			own[s] = nil
		}
	}
	for s := range whole.bySender {
		own[s] = nil
	}
	followsOrder := !t.IsNumber() && whole.any(isDayWithYearLast)
	var others []*example
	for _, ex := range whole.examples {
		rest := *ex
		for _, from := range sortedSenders(ex.bySender) {
			part, s := ex.bySender[from], cmp.Or(from.group, from)
			if _, has := own[s]; has || followsOrder && len(s.habit.orders) > 0 && slices.Contains(whole.senders, s) {
				own[s], rest.count = append(own[s], part), rest.count-part.count
			} else if rest.count < ex.count && rest.origin == ex.origin {
				rest.text, rest.origin = part.text, part.origin
			}
		}
		if rest.count > 0 || ex.count == 0 {
			others = append(others, &rest)
		}
	}
	pools := []pool{{f, whole.withExamples(others), whole.current}}
	for _, s := range sortedSenders(own) {
		p := pool{cmp.Or(s.formats, f), whole.withExamples(own[s]), cmp.Or(whole.bySender[s], whole.current)}
		p.sender, p.absent, p.current = s, 0, p.adapt(p.was, s.habit)
		pools = append(pools, p)
	}
	for i := range pools {
		p := &pools[i]
		p.settled, p.notation = p.orders(), p.notationOf(p.field)
		shapes := p.examples
		if p.sender != nil {
			p.notation = cmp.Or(p.sender.habit.notation, p.notation)
			p.settled = append(p.settled, p.sender.habit.orders...)
		} else if whole.current == "" && len(pools) > 1 { // the order of any other sender is open
			for _, order := range whole.orders() {
				p.settled = append(p.settled, order, dayOrder{order.separator, !order.isDayFirst || order == usualWithPoints})
			}
			shapes = whole.examples
		}
		p.examples = append(p.examples, inBothOrders(shapes, p.settled)...)
	}
	return pools
}

func (field field) withExamples(examples []*example) field {
	texts := *field.texts
	texts.examples, field.texts = examples, &texts
	return field
}

// adapt takes out of a mapping's typed steps what contradicts a habit: the other order of day and month, or another reading of 1.250.
func (f *formats) adapt(typed string, h habit) string {
	speaksOfThousands := h.notation.onlyCertain || h.notation.group == "." || h.notation.group == ","
	var kept []string
	isChanged := false
	for rest := typed; rest != ""; {
		s := f.parseStep(strings.TrimPrefix(rest, " or "))
		rest, s.tail = s.tail, ""
		chain := f.compile(s.String())
		if chain == nil { // null has no type alone
			kept = append(kept, s.String())
			continue
		}
		day, _, _ := chain.Format(formatter.Of(cmp.Or(telling[chain.Type()], "2001-02-13 00:00:00")))
		order, _ := orderOf(day)
		misreads := func(text string) bool {
			value, _ := try(chain, text)
			meant := f.numberOf(text, h.notation)
			return value.Valid && value != meant && (meant.Valid || speaksOfThousands)
		}
		switch {
		case slices.Contains(h.orders, dayOrder{order.separator, !order.isDayFirst}) && !slices.Contains(h.orders, order):
			isChanged = true
		case s.name == "decimal" && h.notation != notation{} && (misreads("1.250") || misreads("1,250")):
			kept, isChanged = append(kept, s.withOnce(onlyCertain).String()), true
			if !h.notation.onlyCertain {
				shared := slice.Filter(s.args, func(arg argument) bool { return listOf("scale sign null zeros").has(arg.Name) })
				kept = slices.Insert(kept, 0, newStep("decimal", shared...).with(h.notation.step().args...).String())
			}
		default:
			kept = append(kept, s.String())
		}
	}
	if !isChanged {
		return typed
	}
	return strings.Join(kept, " or ")
}

// A namedFormat is the formatter of a field whose format depends on the sender.
type namedFormat struct {
	name, format string
	bySender     map[*sender]string
}

var notInName = regexp.MustCompile(`\W+|^\d`)

// formatFor returns what the entry of e says for a format, and for those that some senders have in its place.
func (d *drafter) formatFor(e *element, format string, bySender map[*sender]string) string {
	name := d.ownName(e)
	if name == "" && !slices.ContainsFunc(slices.Collect(maps.Values(bySender)), func(own string) bool { return own != format }) {
		return format
	}
	if name == "" {
		name = notInName.ReplaceAllString(strings.ToUpper(e.defaultName())+"_FORMAT", "_")
		name = numbered(name, func(name string) bool { return d.spec.Formatters[name] == "" })
	}
	e.named = &namedFormat{name: name, format: format, bySender: bySender}
	d.spec.Formatters[name] = format
	delete(d.formats.chains, name)
	return name
}

// ownName returns the formatter that is the format of e alone and depends on the sender, or "". It can be changed in place.
func (d *drafter) ownName(e *element) string {
	if !e.hasMappedColumn() || !d.mapping.Varies(e.mapped.Column.Format) || d.spec.Formatters[e.mapped.Column.FormatText] == "" {
		return ""
	}
	if typed, _ := d.viewNeeds(e); typed != nil && typed.Type != e.mapped.Column.Type {
		return "" // its senders would keep the old type
	}
	name, uses := e.mapped.Column.FormatText, 0
	isUsedIn := regexp.MustCompile(`\b` + name + `\b`).MatchString
	rewriteFormats(d.spec, func(format string) string {
		if isUsedIn(format) {
			uses++
		}
		return format
	})
	if uses > 1 || uses == 1 && e.entry.Format != name {
		return ""
	}
	return name
}

// addTo defines the formatter in a mapping, and adds the senders that it lacks. All entries must have their names.
func (n *namedFormat) addTo(spec *metadata.Spec) {
	spec.Formatters = put(spec.Formatters, n.name, n.format)
	for _, s := range sortedSenders(n.bySender) {
		name, when := s.String(), spec.Senders[s.String()].When
		if s.mapped == nil {
			when = map[string][]string{s.field.entryPath(): s.values}
			name = numbered(name, func(name string) bool {
				taken, isTaken := spec.Senders[name]
				return !isTaken || maps.EqualFunc(taken.When, when, slices.Equal)
			})
		}
		formatters := put(spec.Senders[name].Formatters, n.name, n.bySender[s])
		spec.Senders = put(spec.Senders, name, metadata.SenderSpec{When: when, Formatters: formatters})
	}
}

// String says what the name stands for.
func (n *namedFormat) String() string {
	parts := []string{fmt.Sprintf("%s is %s", n.name, n.format)}
	for _, s := range sortedSenders(n.bySender) {
		parts = append(parts, fmt.Sprintf("for the sender %s %s", quote(s.String()), n.bySender[s]))
	}
	return listSome(parts)
}

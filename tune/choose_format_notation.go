package tune

import (
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/record"
)

// A notation is how a field's numbers use the point and the comma. No round trip
// can show a wrong one: 1.250 comes back the same as one and as a thousand.
type notation struct {
	point  string
	args   []argument       // the arguments of decimal that say so
	reader *formatter.Chain // decimal with those arguments

	// The numbers with a point or a comma: those that it reads, and those that it must not.
	regular, outliers []*example
	// readsMost means that it reads at least half of them.
	readsMost bool
}

// evidence counts the samples that support one decimal separator.
type evidence struct {
	point, group string
	certain      int  // numbers that can be read in no other way, such as 2.5 or 0.125
	ambiguous    int  // numbers such as 1.250, where it could as well stand between thousands
	grouped      bool // a certain one has thousands, as in 1,250.5
}

func (e *evidence) args(grouped bool) (args []argument) {
	if e.point != "." {
		args = append(args, stringArg("point", e.point))
	}
	if grouped {
		args = append(args, stringArg("group", e.group))
	}
	return args
}

// notationOf weighs the numbers that have a point or a comma. The point is the
// default. It takes most of them, and certain ones, to choose the comma, or to
// read an ambiguous number as thousands. A mapping's format that reads some
// of them has made the choice already.
func (f *formats) notationOf(field field) notation {
	point, comma := &evidence{point: ".", group: ","}, &evidence{point: ",", group: "."}
	decimal := func(args []argument) *formatter.Chain { return f.compile(newStep("decimal", args...).String()) }
	withPoint, withComma := decimal(point.args(true)), decimal(comma.args(true))
	var numbers []*example
	for _, ex := range field.examples {
		isPoint, isComma := reads(withPoint, ex.text), reads(withComma, ex.text)
		if !strings.ContainsAny(ex.text, ".,") || !isPoint && !isComma {
			continue
		}
		numbers = append(numbers, ex)
		e := point
		if !isPoint || isComma && strings.Contains(ex.text, ",") {
			e = comma
		}
		if isPoint && isComma {
			e.ambiguous += ex.count
		} else {
			e.certain += ex.count
			e.grouped = e.grouped || strings.Contains(ex.text, e.group)
		}
	}

	hasMajority := func(e *evidence) bool { return 2*e.certain > occurrences(numbers) }
	isMapped := func(ex *example) bool { return field.current != "" && reads(f.compile(field.current), ex.text) }
	useComma := hasMajority(comma) && !decidesType(field.declared)
	if slices.ContainsFunc(numbers, isMapped) {
		useComma = reads(f.compile(field.current), "0,5")
	}
	chosen, other := point, comma
	if useComma {
		chosen, other = comma, point
	}

	n := notation{point: chosen.point, args: chosen.args(chosen.grouped && !decidesType(field.declared) && (other.ambiguous == 0 || hasMajority(chosen)))}
	n.reader = decimal(n.args)
	for _, ex := range numbers {
		if reads(n.reader, ex.text) || isMapped(ex) {
			n.regular = append(n.regular, ex)
		} else {
			n.outliers = append(n.outliers, ex)
		}
	}
	n.readsMost = occurrences(n.regular) >= occurrences(n.outliers)
	return n
}

// isException reports whether a text is an outlier, and there are so few of them that the column can keep its type.
func (n notation) isException(ex *example) bool {
	return n.readsMost && slices.Contains(n.outliers, ex)
}

// warning points at the first outlier, and is nil if there is none.
func (n notation) warning(consequence string) *record.Problem {
	if len(n.outliers) == 0 {
		return nil
	}
	cause := "too few samples show whether the decimal separator is a point or a comma"
	if len(n.regular) > 0 {
		other := n.regular[0]
		cause = fmt.Sprintf("the samples disagree on the decimal separator, with %d like this one and %d like %s at %s:%d",
			occurrences(n.outliers), occurrences(n.regular), quote(other.text), other.file, other.line)
	}
	return n.outliers[0].problem(cause + ", " + consequence)
}

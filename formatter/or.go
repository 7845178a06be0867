package formatter

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// alternatives are typed steps joined by "or".
type alternatives struct {
	typ   Type
	steps []Formatter
	names []string // canonical, one for each step

	hasBothOrders bool // of day and month
}

// add appends a step, if the column can hold its values.
func (a *alternatives) add(step Formatter, name string) error {
	switch t := step.Type(); {
	case t == "" || t == a.typ:
	case a.typ == "" || t == unknownType:
		a.typ = t
	case a.typ == unknownType:
	case t.IsNumber() && a.typ.IsNumber():
		a.typ = Numeric
	case t == Date && (a.typ == Timestamp || a.typ == Timestamptz):
		step = newMidnight(step, a)
	case a.typ == Date && (t == Timestamp || t == Timestamptz):
		return errors.New("a date column cannot hold a time; put the timestamp first, and the date behind it")
	default:
		return fmt.Errorf("its values are %s, and those before \"or\" are %s; a column has one type", t, a.typ)
	}
	a.hasBothOrders = a.hasBothOrders || slices.ContainsFunc(a.steps, func(other Formatter) bool { return areSwapped(step, other) })
	a.steps, a.names = append(a.steps, step), append(a.names, name)
	return nil
}

func (a *alternatives) Type() Type { return a.typ }

func (a *alternatives) Parse(text string) (Value, error) {
	value, by, err := a.read(text)
	if err != nil || by == 0 && !a.hasBothOrders {
		return value, err
	}
	// An earlier step may take for its own what a later one writes, and a step with the other order may read it as another day.
	if _, _, err := a.Format(value); err != nil {
		return Value{}, fmt.Errorf("expected a value that can be written again, which %s is not", value.Text)
	}
	return value, nil
}

// read returns the value of a text, and the index of the step that gave it.
func (a *alternatives) read(text string) (_ Value, by int, _ error) {
	var failures []error
	for i, step := range a.steps {
		value, err := step.Parse(text)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		if err := a.checkOrder(text, value, i); err != nil {
			return Value{}, 0, err
		}
		return value, i, nil
	}
	return Value{}, 0, joinFailures(failures)
}

// checkOrder refuses a date that a later step, which has day and month the other way round, reads as another day.
func (a *alternatives) checkOrder(text string, value Value, by int) error {
	for _, step := range a.steps[by+1:] {
		if a.hasBothOrders && value.Valid && areSwapped(step, a.steps[by]) {
			if other, err := step.Parse(text); err == nil && other.Valid && other != value {
				return &AmbiguousError{value, other}
			}
		}
	}
	return nil
}

// joinFailures says once what each step expected, unless the text has two readings.
func joinFailures(failures []error) error {
	const start = "expected "
	var expected []string
	for _, err := range failures {
		if _, isAmbiguous := errors.AsType[*AmbiguousError](err); isAmbiguous {
			return err
		}
		if what := strings.TrimPrefix(err.Error(), start); !slices.Contains(expected, what) {
			expected = append(expected, what)
		}
	}
	return errors.New(start + strings.Join(expected, ", or "))
}

func (a *alternatives) Format(value Value) (string, bool, error) {
	var first error
	for _, step := range a.steps {
		if step.Type() == "" {
			continue
		}
		text, present, err := step.Format(value)
		if err == nil && present {
			err = a.checkReadsBack(text, value)
		}
		if err == nil {
			return text, present, nil
		}
		first = cmp.Or(first, err)
	}
	return "", false, first
}

func (a *alternatives) checkReadsBack(text string, value Value) error {
	switch back, _, err := a.read(text); {
	case err != nil:
		return fmt.Errorf("it would be written as %q, which is not read back: %w", text, err)
	case Shortest(a.typ, back) != Shortest(a.typ, value):
		return fmt.Errorf("it would be written as %q, which is read back as %s", text, cmp.Or(back.Text, "NULL"))
	}
	return nil
}

// midnight is a date in a timestamp's column: the start of its day, in the zone of the timestamp before it.
type midnight struct {
	date  Formatter
	clock Formatter // reads and writes the day and the time as PostgreSQL prints them
}

func newMidnight(date Formatter, behind *alternatives) midnight {
	layout := standardLayout(printed[Timestamp])
	clock := &temporal{typ: behind.typ, field: layout, column: layout, zone: time.UTC}
	for _, step := range slices.Backward(behind.steps) {
		if other := temporalOf(step); other != nil {
			clock.zone = cmp.Or(other.zone, clock.zone)
		}
	}
	return midnight{date, clock}
}

const startOfDay = " 00:00:00"

func (m midnight) Type() Type { return m.clock.Type() }

func (m midnight) Parse(text string) (Value, error) {
	day, err := m.date.Parse(text)
	if err != nil || !day.Valid {
		return Value{}, err
	}
	return m.clock.Parse(day.Text + startOfDay)
}

func (m midnight) Format(value Value) (string, bool, error) {
	text, present, err := m.clock.Format(value)
	day, isMidnight := strings.CutSuffix(text, startOfDay)
	if present && !isMidnight {
		err = errors.New("a date cannot hold the time of day")
	}
	if err != nil {
		return "", false, err
	}
	return m.date.Format(Value{Text: day, Valid: present})
}

// areSwapped reports whether one step has the day where the other has the month, and the reverse.
func areSwapped(one, other Formatter) bool {
	place := func(t *temporal, u unit) int {
		return slices.IndexFunc(t.field.fields, func(f field) bool { return f.unit == u })
	}
	a, b := temporalOf(one), temporalOf(other)
	return a != nil && b != nil && a.field.has[day] && place(a, day) == place(b, month) && place(a, month) == place(b, day)
}

// temporalOf returns the layouts of a step that reads dates or times, or nil.
func temporalOf(step Formatter) *temporal {
	switch step := step.(type) {
	case *temporal:
		return step
	case nullText:
		return temporalOf(step.Formatter)
	case midnight:
		return temporalOf(step.date)
	}
	return nil
}

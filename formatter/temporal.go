package formatter

import (
	"cmp"
	"errors"
	"strings"
	"time"
)

// isoLayout is the layout argument that stands for ISO 8601's extended format.
const isoLayout = "iso"

// defaultPivot makes YY a year from 1970 to 2069, as in PostgreSQL.
const defaultPivot = 1970

var (
	pivotParam    = IntParam{Name: "pivot", Need: Optional, Min: 1, Max: maxYear - 99}
	zoneParam     = StringParam{Name: "zone", Need: Optional}
	fractionParam = StringParam{Name: "fraction", Need: Optional, OneOf: []string{"truncate"}}
	secondsParam  = StringParam{Name: "seconds", Need: Optional, OneOf: []string{"optional"}}
	offsetParam   = StringParam{Name: "offset", Need: Optional, OneOf: []string{basicOffset, extendedOffset}}
)

func dateStep() Step { return temporalStep(Date, "YYYYMMDD", pivotParam) }

func timeStep() Step {
	return temporalStep(Time, "hhmmss", zoneParam, offsetParam, fractionParam, secondsParam)
}

func timestampStep() Step {
	step := temporalStep(Timestamp, "YYYYMMDDhhmmss", offsetParam, fractionParam, secondsParam, pivotParam)
	step.Params = append(step.Params, StringParam{Name: zoneParam.Name}) // stored formats have zone=""
	return step
}

func temporalStep(typ Type, defaultLayout string, afterNull ...Param) Step {
	layout := StringParam{Name: "layout", Default: defaultLayout}
	return Step{
		Name:      string(typ),
		Params:    []Param{layout},
		Nullable:  true,
		afterNull: afterNull,
		Typed:     func(args Args) (Formatter, error) { return newTemporal(typ, args, layout) },
	}
}

// printed has the layouts in which PostgreSQL prints each type.
var printed = map[Type]string{Date: "YYYY-MM-DD", Time: "hh:mm:ss", Timestamp: "YYYY-MM-DD hh:mm:ss"}

// temporal is a date, a time or a timestamp.
type temporal struct {
	typ    Type
	field  layout // in documents
	column layout // as PostgreSQL prints it
	iso    bool
	short  *layout        // is read too, if it is not nil
	zone   *time.Location // of a text without an offset, if the type is timetz or timestamptz
	offset string         // how an offset is written after the field, unless the layout decides
}

func newTemporal(typ Type, args Args, param StringParam) (*temporal, error) {
	pattern := args.String(param)
	t := &temporal{typ: typ, column: standardLayout(printed[typ]), iso: pattern == isoLayout}
	hasShortYear := strings.Count(pattern, "Y") == len("YY")
	if args.Has(pivotParam) && !hasShortYear {
		return nil, args.Refuse(pivotParam, "is for a layout with YY")
	}
	if t.iso {
		t.field = standardLayout(strings.Replace(printed[typ], " ", "T", 1))
	} else {
		t.field = scanLayout(pattern)
		if err := t.field.check(&t.column); err != nil {
			return nil, args.Refuse(param, err.Error())
		}
	}
	if hasShortYear {
		t.field.pivot = cmp.Or(args.Int(pivotParam), defaultPivot)
	}
	t.offset, t.field.truncates = args.String(offsetParam), args.Has(fractionParam)
	if args.Has(secondsParam) {
		t.short = new(t.field.withoutSeconds())
	}
	return t, t.setZone(args)
}

func (t *temporal) Type() Type { return t.typ }

// hasOffsets reports whether a field may end in an offset.
func (t *temporal) hasOffsets() bool { return t.iso || t.offset != "" }

func (t *temporal) Parse(text string) (Value, error) {
	var m dateTime
	suffix, ok, err := t.read(&m, text)
	switch {
	case !ok:
		return Value{}, err
	case t.typ == Timestamptz:
		return t.instantOf(m, suffix)
	case t.typ == Timetz:
		return t.zonedTimeOf(m, suffix), nil
	case suffix != "" && t.typ != Date: // a date with an offset still names its day
		return Value{}, errors.New(`expected no offset; to read one, give the step a zone, such as zone="UTC", which makes the column ` + string(t.typ) + "tz")
	}
	var buffer [32]byte
	return Of(suffixOrCopy(text, t.column.append(buffer[:0], &m))), nil
}

// read sets m from a field, and returns the ISO 8601 offset after it, if there
// is one. It is not ok if the field is NULL or wrong.
func (t *temporal) read(m *dateTime, text string) (offset string, ok bool, err error) {
	text, ok = content(text)
	hasDate, hasTime := t.column.has[year], t.column.has[hour]
	if !ok || hasDate && isZeros(text) {
		return "", false, nil
	}
	offset, err = t.field.read(m, text)
	if err != nil && t.short != nil {
		*m = dateTime{}
		if rest, shortErr := t.short.read(m, text); shortErr == nil && (rest == "" || isOffset(rest)) {
			offset, err = rest, nil
		}
	}
	if err == nil && offset != "" && (!t.hasOffsets() || !isOffset(offset)) {
		err = t.field.mismatch()
	}
	if err != nil || hasDate && *m == (dateTime{}) {
		return "", false, err
	}
	if hasDate {
		err = m.checkDate()
	}
	if hasTime && err == nil {
		err = m.checkTime()
	}
	if hasDate && err == nil && m[hour] == 24 { // PostgreSQL prints it as the next day
		*m = dateTimeOf(m.in(time.UTC))
		err = m.checkDate()
	}
	return offset, err == nil, err
}

func (t *temporal) Format(value Value) (string, bool, error) {
	switch {
	case !value.Valid:
		return "", false, nil
	case t.typ == Timestamptz:
		return t.formatInstant(value.Text)
	case t.typ == Timetz:
		return t.formatZonedTime(value.Text)
	}
	var m dateTime
	if err := t.readColumn(&m, value.Text, ""); err != nil {
		return "", false, err
	}
	return t.write(&m, value.Text)
}

// write returns the field for m, without an offset. It is often the same text as the value, and then no copy.
func (t *temporal) write(m *dateTime, value string) (string, bool, error) {
	var buffer [32]byte
	text, err := t.field.write(buffer[:0], m)
	return suffixOrCopy(value, text), err == nil, err
}

// readColumn sets m from a value that ends in suffix. Infinity, BC and five-digit years do not match.
func (t *temporal) readColumn(m *dateTime, value, suffix string) error {
	if rest, err := t.column.read(m, value); err != nil || rest != suffix {
		return errors.New("only a finite " + string(t.typ) + " in the years 0001 to 9999 can be written")
	}
	return nil
}

// A unit is one of the numbers in a date or time.
type unit int

const (
	year unit = iota
	month
	day
	hour
	minute
	second
	microsecond
	unitCount
)

const (
	maxYear           = 9999
	microsecondDigits = 6
)

// A dateTime is what a calendar and a clock show. Unlike a time.Time it can be
// all zeros or 24:00:00, and it never turns 30 February into March.
type dateTime [unitCount]int

func dateTimeOf(t time.Time) dateTime {
	y, mo, d := t.Date()
	h, mi, s := t.Clock()
	return dateTime{y, int(mo), d, h, mi, s, t.Nanosecond() / int(time.Microsecond)}
}

func (m *dateTime) in(location *time.Location) time.Time {
	return time.Date(m[year], time.Month(m[month]), m[day], m[hour], m[minute], m[second], m[microsecond]*int(time.Microsecond), location)
}

func (m *dateTime) hasFourDigitYear() bool { return 1 <= m[year] && m[year] <= maxYear }

func (m *dateTime) checkDate() error {
	switch {
	case !m.hasFourDigitYear():
		return errors.New("expected a year from 0001 to 9999")
	case m[month] < 1 || m[month] > 12:
		return errors.New("expected a month from 01 to 12")
	case m[day] < 1 || m[day] > 28 && time.Date(m[year], time.Month(m[month]), m[day], 0, 0, 0, 0, time.UTC).Day() != m[day]:
		return errors.New("expected a day that the month has")
	}
	return nil
}

func (m *dateTime) checkTime() error {
	endOfDay := m[hour] == 24 && m[minute] == 0 && m[second] == 0 && m[microsecond] == 0
	if !endOfDay && (m[hour] > 23 || m[minute] > 59 || m[second] > 59) {
		return errors.New("expected a time from 00:00:00 to 24:00:00, with minutes and seconds below 60")
	}
	return nil
}

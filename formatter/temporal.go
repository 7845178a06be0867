package formatter

import (
	"cmp"
	"errors"
	"strings"
	"time"
)

// isoLayout is the layout argument that stands for ISO 8601's extended format.
const isoLayout = "iso"

func dateStep() Step {
	layout := StringParam{Name: "layout", Default: "YYYYMMDD"}
	return Step{
		Name:      "date",
		Params:    []Param{layout},
		Nullable:  true,
		afterNull: []Param{pivotParam},
		Typed:     func(args Args) (Formatter, error) { return newTemporal(Date, "YYYY-MM-DD", args, layout) },
	}
}

// defaultPivot makes YY a year from 1970 to 2069, as in PostgreSQL.
const defaultPivot = 1970

var pivotParam = IntParam{Name: "pivot", Need: Optional, Min: 1, Max: maxYear - 99}

// The arguments that time and timestamp share.
var (
	zoneParam     = StringParam{Name: "zone", Need: Optional}
	fractionParam = StringParam{Name: "fraction", Need: Optional, OneOf: []string{"truncate"}}
	secondsParam  = StringParam{Name: "seconds", Need: Optional, OneOf: []string{"optional"}}
	offsetParam   = StringParam{Name: "offset", Need: Optional, OneOf: []string{basicOffset, extendedOffset}}
)

func timeStep() Step {
	layout := StringParam{Name: "layout", Default: "hhmmss"}
	return Step{
		Name:      "time",
		Params:    []Param{layout},
		Nullable:  true,
		afterNull: []Param{zoneParam, offsetParam, fractionParam, secondsParam},
		Typed: func(args Args) (Formatter, error) {
			local, err := newTemporal(Time, "hh:mm:ss", args, layout)
			if err != nil || args.String(zoneParam) == "" {
				return local, err
			}
			isUTC := args.String(zoneParam) == "UTC" || args.String(zoneParam) == "Z"
			offset, isOffset := parseOffset(args.String(zoneParam))
			if !isUTC && !isOffset {
				return nil, args.Refuse(zoneParam, `must be "UTC", "Z" or an offset such as "+01:00", since a named zone has no offset without a day`)
			}
			return zonedTime{local, offset, isUTC}, nil
		},
	}
}

func timestampStep() Step {
	layout := StringParam{Name: "layout", Default: "YYYYMMDDhhmmss"}
	return Step{
		Name:      "timestamp",
		Params:    []Param{layout, StringParam{Name: zoneParam.Name}}, // stored formats have zone="",
		Nullable:  true,
		afterNull: []Param{offsetParam, fractionParam, secondsParam, pivotParam},
		Typed: func(args Args) (Formatter, error) {
			local, err := newTemporal(Timestamp, "YYYY-MM-DD hh:mm:ss", args, layout)
			if err != nil || args.String(zoneParam) == "" {
				return local, err
			}
			location, ok := loadZone(args.String(zoneParam))
			if !ok {
				return nil, args.Refuse(zoneParam, `must be "UTC", "Z", an offset such as "+01:00" or an IANA name such as "Europe/Berlin"`)
			}
			return zoned{local, location}, nil
		},
	}
}

// temporal is a date, a time or a timestamp without a zone.
type temporal struct {
	typ    Type
	field  layout // in documents
	column layout // as PostgreSQL prints it
	iso    bool
	short  *layout // is read too, if it is not nil
	offset string  // how an offset is written after the field, unless the layout decides
}

func newTemporal(typ Type, printed string, args Args, param StringParam) (*temporal, error) {
	pattern := args.String(param)
	t := &temporal{typ: typ, column: standardLayout(printed), iso: pattern == isoLayout}
	hasShortYear := strings.Count(pattern, "Y") == len("YY")
	if args.Has(pivotParam) && !hasShortYear {
		return nil, args.Refuse(pivotParam, "is for a layout with YY")
	}
	if t.iso {
		t.field = standardLayout(strings.Replace(printed, " ", "T", 1))
	} else {
		t.field = scanLayout(pattern)
		if err := t.field.check(&t.column); err != nil {
			return nil, args.Refuse(param, err.Error())
		}
	}
	if hasShortYear {
		t.field.pivot = cmp.Or(args.Int(pivotParam), defaultPivot)
	}
	if t.offset = args.String(offsetParam); t.offset != "" && args.String(zoneParam) == "" {
		return nil, args.Refuse(offsetParam, `needs a zone for texts without an offset, such as zone="UTC"`)
	}
	t.field.truncates = args.Has(fractionParam)
	if args.Has(secondsParam) {
		t.short = new(t.field.withoutSeconds())
	}
	return t, nil
}

func (t *temporal) Type() Type { return t.typ }

func (t *temporal) Parse(text string) (Value, error) {
	var m dateTime
	suffix, ok, err := t.read(&m, text)
	switch {
	case !ok:
		return Value{}, err
	case suffix != "" && t.typ == Timestamp:
		return Value{}, errors.New(`expected no offset; to read one, give the step a zone, such as zone="UTC"`)
	case suffix != "" && t.typ == Time: // a date with an offset still names its day
		return Value{}, errors.New(`expected no offset, which a time column cannot hold; with a zone, such as zone="UTC", the column is timetz`)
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
	if err != nil {
		return "", false, err
	}
	if offset != "" && (!t.iso && t.offset == "" || !isOffset(offset)) {
		return "", false, t.field.mismatch()
	}
	if hasDate && *m == (dateTime{}) {
		return "", false, nil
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
	if !value.Valid {
		return "", false, nil
	}
	var m dateTime
	if err := t.readColumn(&m, value.Text, ""); err != nil {
		return "", false, err
	}
	var buffer [32]byte
	text, err := t.field.write(buffer[:0], &m)
	return suffixOrCopy(value.Text, text), err == nil, err
}

// readColumn sets m from a value that ends in suffix. Infinity, BC and five-digit years do not match.
func (t *temporal) readColumn(m *dateTime, value, suffix string) error {
	if rest, err := t.column.read(m, value); err != nil || rest != suffix {
		return errors.New("only a finite " + string(t.typ) + " in the years 0001 to 9999 can be written")
	}
	return nil
}

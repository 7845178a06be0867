package formatter

import (
	"cmp"
	"errors"
	"strings"
	"time"
	_ "time/tzdata" // so that IANA names work on hosts without zoneinfo
)

// utcSuffix ends every timestamptz that PostgreSQL prints with TimeZone=UTC.
const utcSuffix = "+00"

// beforeChrist follows it in the years before 0001.
const beforeChrist = " BC"

// setZone applies the argument zone, which changes the column's type. It refuses the names that mean the host's own zone, which would make a format impure.
func (t *temporal) setZone(args Args) (err error) {
	name := args.String(zoneParam)
	switch offset, isOffset := parseOffset(name); {
	case name == "" && t.offset != "":
		return args.Refuse(offsetParam, `needs a zone for texts without an offset, such as zone="UTC"`)
	case name == "":
		return nil
	case name == "UTC" || name == "Z":
		t.zone = time.UTC
	case isOffset:
		t.zone = time.FixedZone(name, int(offset/time.Second))
	case t.typ == Time:
		return args.Refuse(zoneParam, `must be "UTC", "Z" or an offset such as "+01:00", since a named zone has no offset without a day`)
	default:
		if t.zone, err = time.LoadLocation(name); err != nil || name == "Local" || name == "localtime" {
			return args.Refuse(zoneParam, `must be "UTC", "Z", an offset such as "+01:00" or an IANA name such as "Europe/Berlin"`)
		}
	}
	t.typ = map[Type]Type{Time: Timetz, Timestamp: Timestamptz}[t.typ]
	return nil
}

// instantOf returns the value of a timestamptz, which documents give in a zone or with an offset.
func (t *temporal) instantOf(m dateTime, suffix string) (Value, error) {
	var instant time.Time
	if offset, ok := parseOffset(suffix); ok {
		instant = m.in(time.UTC).Add(-offset)
	} else if instant, ok = whenShown(m, t.zone); !ok {
		return Value{}, errors.New("expected a time that exists in " + t.zone.String() + ", where clocks skipped this one")
	}
	var buffer [40]byte
	fifthDigit, era := "", ""
	switch m = dateTimeOf(instant.UTC()); m[year] {
	case 0:
		m[year], era = 1, beforeChrist
	case maxYear + 1:
		m[year], fifthDigit = 0, "1"
	}
	return Of(fifthDigit + string(t.column.append(buffer[:0], &m)) + utcSuffix + era), nil
}

// readInstant returns the instant of a value. In UTC, the first and the last hours that a field can have lie in the years 1 BC and 10000.
func (t *temporal) readInstant(value string) (time.Time, error) {
	years := 0
	if strings.HasPrefix(value, "0001-") && strings.HasSuffix(value, beforeChrist) {
		value, years = strings.TrimSuffix(value, beforeChrist), -1
	} else if strings.HasPrefix(value, "10000-") {
		value, years = value[1:], maxYear+1
	}
	var utc dateTime
	err := t.readColumn(&utc, value, utcSuffix)
	utc[year] += years
	return utc.in(time.UTC).In(t.zone), err
}

// whenShown returns when a zone's clocks showed m. If they showed it twice, it
// returns the second time, as PostgreSQL does; time.Date promises neither.
func whenShown(m dateTime, zone *time.Location) (_ time.Time, ok bool) {
	t := m.in(zone)
	if dateTimeOf(t) != m {
		return time.Time{}, false
	}
	if setBack := offsetAt(t) - offsetAt(t.Add(24*time.Hour)); setBack > 0 {
		if again := t.Add(setBack); dateTimeOf(again) == m {
			return again, true
		}
	}
	return t, true
}

func (t *temporal) formatInstant(value string) (string, bool, error) {
	instant, err := t.readInstant(value)
	if err != nil {
		return "", false, err
	}
	if t.hasOffsets() {
		// In local mean time, some times can be written only without their offset.
		if text, present, err := t.formatWithOffset(instant); err == nil || offsetAt(instant)%time.Minute == 0 {
			return text, present, err
		}
	}

	m := dateTimeOf(instant)
	if !m.hasFourDigitYear() {
		return "", false, errors.New("the year in " + t.zone.String() + " is not from 0001 to 9999")
	}
	if meant, _ := whenShown(m, t.zone); !meant.Equal(instant) {
		return "", false, errors.New("clocks in " + t.zone.String() + ` showed this time again later; only layout="iso" can tell the two apart`)
	}
	return t.write(&m, value)
}

// formatWithOffset writes an instant with its offset. It falls back on UTC where ISO 8601 has no
// notation: for a local year out of range, and for the odd offsets of local mean time.
func (t *temporal) formatWithOffset(instant time.Time) (string, bool, error) {
	m, offset := dateTimeOf(instant), offsetAt(instant)
	isUTC := t.zone == time.UTC || !m.hasFourDigitYear() || offset%time.Minute != 0
	if isUTC {
		offset = 0
		if !m.hasFourDigitYear() {
			offset = offsetIntoRange(instant)
		}
		m = dateTimeOf(instant.UTC().Add(offset))
	}
	if !m.hasFourDigitYear() {
		return "", false, errors.New("the year is not from 0001 to 9999, with any offset")
	}
	return t.writeWithOffset(&m, offset, isUTC)
}

// writeWithOffset writes the offset in the format's notation. Without one it is that of ISO 8601, with Z for UTC.
func (t *temporal) writeWithOffset(m *dateTime, offset time.Duration, isUTC bool) (string, bool, error) {
	var buffer [32]byte
	text, err := t.field.write(buffer[:0], m)
	switch {
	case err != nil:
		return "", false, err
	case isUTC && offset == 0 && t.offset == "":
		return string(append(text, 'Z')), true, nil
	}
	return string(appendOffset(text, offset, t.offset)), true, nil
}

// offsetIntoRange returns the smallest offset with which t has a year of four digits. It has whole hours, unless it is the largest.
func offsetIntoRange(t time.Time) time.Duration {
	const largest = 16*time.Hour - time.Minute
	switch t = t.UTC(); {
	case t.Year() < 1:
		return min(time.Time{}.Sub(t.Truncate(time.Hour)), largest)
	case t.Year() > maxYear:
		return -min(time.Duration(t.Hour()+1)*time.Hour, largest)
	}
	return 0
}

func offsetAt(t time.Time) time.Duration {
	_, seconds := t.Zone()
	return time.Duration(seconds) * time.Second
}

// parseOffset reads Z, +01, +0100 or +01:00, up to PostgreSQL's limit of 15:59.
func parseOffset(s string) (_ time.Duration, ok bool) {
	if s == "Z" {
		return 0, true
	}
	if len(s) < len("+hh") || s[0] != '+' && s[0] != '-' {
		return 0, false
	}
	hours, minutes := s[1:3], strings.TrimPrefix(cmp.Or(s[3:], "00"), ":")
	if len(minutes) != len("mm") || !isDigits(hours) || !isDigits(minutes) || hours > "15" || minutes > "59" {
		return 0, false
	}
	offset := time.Duration(digitsValue(hours)*60+digitsValue(minutes)) * time.Minute
	if s[0] == '-' {
		return -offset, true
	}
	return offset, true
}

func isOffset(s string) bool {
	_, ok := parseOffset(s)
	return ok
}

// The ways to write an offset.
const (
	basicOffset    = "+hhmm"
	extendedOffset = "+hh:mm"
)

func appendOffset(b []byte, offset time.Duration, notation string) []byte {
	sign := byte('+')
	if offset < 0 {
		sign = '-'
	}
	minutes := int(offset.Abs() / time.Minute)
	b = appendDigits(append(b, sign), minutes/60, 2)
	if notation != basicOffset {
		b = append(b, ':')
	}
	return appendDigits(b, minutes%60, 2)
}

// zonedTimeOf returns the value of a timetz. It keeps the offset, since without a day there is no instant to convert.
func (t *temporal) zonedTimeOf(m dateTime, suffix string) Value {
	offset, isStated := parseOffset(suffix)
	if !isStated {
		offset = offsetAt(m.in(t.zone))
	}
	var buffer [32]byte
	return Of(strings.TrimSuffix(string(appendOffset(t.column.append(buffer[:0], &m), offset, extendedOffset)), ":00"))
}

func (t *temporal) formatZonedTime(value string) (string, bool, error) {
	var m dateTime
	suffix, err := t.column.read(&m, value)
	switch offset, ok := parseOffset(suffix); {
	case err != nil || !ok:
		return "", false, errors.New("only a time with an offset of whole minutes can be written")
	case t.hasOffsets():
		return t.writeWithOffset(&m, offset, t.zone == time.UTC)
	case offset != offsetAt(m.in(t.zone)):
		return "", false, errors.New("the layout " + t.field.name + " has no offset, so the value must have that of the format's zone")
	}
	return t.write(&m, value)
}

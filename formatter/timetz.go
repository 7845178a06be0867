package formatter

import (
	"errors"
	"strings"
	"time"
)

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

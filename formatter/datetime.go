package formatter

import (
	"errors"
	"time"
)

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

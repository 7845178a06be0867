package formatter

import "strings"

// blanks are XML's white space.
const blanks = " \t\r\n"

func trimBlanks(s string) string { return strings.Trim(s, blanks) }

// cutDigits splits s after the ASCII digits that it begins with.
func cutDigits(s string) (digits, rest string) {
	i := 0
	for i < len(s) && '0' <= s[i] && s[i] <= '9' {
		i++
	}
	return s[:i], s[i:]
}

// isDigits reports whether s is one or more ASCII digits.
func isDigits(s string) bool {
	digits, rest := cutDigits(s)
	return digits != "" && rest == ""
}

// isZeros reports whether s has nothing but zeros, which is true of "".
func isZeros(s string) bool { return strings.TrimLeft(s, "0") == "" }

// stripZeros removes the zeros before the last digit.
func stripZeros(digits string) string {
	for len(digits) > 1 && digits[0] == '0' {
		digits = digits[1:]
	}
	return digits
}

// digitsValue returns the number that a few digits stand for.
func digitsValue(digits string) int {
	n := 0
	for i := range len(digits) {
		n = n*10 + int(digits[i]-'0')
	}
	return n
}

// repeat is strings.Repeat for a count that may be negative, as the room left in a field is.
func repeat(s string, count int) string { return strings.Repeat(s, max(count, 0)) }

// splitChars splits s after n characters, or at its end if it has fewer.
func splitChars(s string, n int) (head, tail string) {
	for i := range s {
		if n <= 0 {
			return s[:i], s[i:]
		}
		n--
	}
	return s, ""
}

// sliceChars returns up to n characters of s, beginning with the one at from.
func sliceChars(s string, from, n int) string {
	_, s = splitChars(s, from)
	s, _ = splitChars(s, n)
	return s
}

// suffixOrCopy returns b as a string, without allocating if s ends in the same bytes.
func suffixOrCopy(s string, b []byte) string {
	if start := len(s) - len(b); start >= 0 && s[start:] == string(b) {
		return s[start:]
	}
	return string(b)
}

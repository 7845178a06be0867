package formatter_test

import "testing"

func TestCut(t *testing.T) {
	t.Parallel()
	run(t, parsed, []conversion{
		{"characters", "cut(1, 3)", "größe", "rö"},
		{"beyond UTF-16's first plane", "cut(0, -2)", "a😀b", "😀b"},
		{"empty stays empty", "cut(8, 9)", "", ""},
		{"from at the end", "cut(7, 9)", "example", ""},
		{"more than all from the end", "cut(0, -99)", "example", "example"},
		{"left edge before the start", "cut(-5, -99)", "example", "ex"},
		{"right edge at the start", "cut(-7, -9)", "example", ""},
		{"right edge before the start", "cut(-8, -9)", "example", null},
		{"negative from", "cut(-3, 0)", "example", "example"},
		{"NULL ends the chain", `cut(8, 9) | identifier(prefix="x")`, "example", null},
	})
}

func TestStripAndSubstring(t *testing.T) {
	t.Parallel()
	run(t, parsed, []conversion{
		{"every blank", "strip_blanks", " a\tb\r\nc ", "abc"},
		{"no-break space is no blank", "trim", "\u00a0a ", "\u00a0a"},
		{"whole characters", `remove("ö")`, "öäöü", "äü"},
		{"separator missing", `substring(separator="#")`, "abc", "abc"},
		{"separator first", `substring(3, "--")`, "a--bc", "a"},
		{"size first", `substring(3, "--")`, "äbcd--e", "äbc"},
		{"size inside the separator", `substring(3, "--")`, "ab--c", "ab"},
	})
}

func TestIdentifier(t *testing.T) {
	t.Parallel()
	run(t, parsed, []conversion{
		{"start alone does not pad", "identifier(start=4)", "net-backbone", "backbone"},
		{"start past the end", "identifier(start=9, len=2)", "abc", "  "},
		{"end overrides len", "identifier(end=2, len=5)", "abcdef", "ab"},
		{"end pads", `identifier(start=4, end=10, padding_char="·")`, "net-dmz", "dmz···"},
		{"no padding", `identifier(start=4, end=10, padding="none")`, "net-dmz", "dmz"},
		{"pattern before cut", `identifier(pattern=".*-(.*)", len=2)`, "a-disk", "di"},
		{"whole alternative", `identifier("a|ab")`, "ab", "ab"},
		{"part of an alternative", `identifier("a|b")`, "ab", null},
		{"group without a part", `identifier("(a)?b")`, "b", null},
	})
}

package xmlscan

import (
	"strings"
	"testing"
)

func TestUnescape(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct{ name, raw, text, attribute string }{
		{"plain", "größer > 1", "größer > 1", "größer > 1"},
		{"references", "&amp;lt;&#228;&#xe4;&quot;", `&lt;ää"`, `&lt;ää"`},
		{"literal white space", "a\r\nb\rc\nd\te", "a\nb\nc\nd\te", "a b c d e"},
		{"white space by reference", "&#13;&#10;&#9;", "\r\n\t", "\r\n\t"},
		{"CDATA", "a<![CDATA[&lt;\r\n]]>b", "a&lt;\nb", "a<![CDATA[< ]]>b"},
		{"comment and instruction", "a<!-->-->b<?p?>c", "abc", "a<!-->-->b<?p?>c"},
		{"ill-formed", "& &e; &#0; <b> &#", "& &e; &#0; <b> &#", "& &e; &#0; <b> &#"},
		{"unclosed", "a<![CDATA[b", "a<![CDATA[b", "a<![CDATA[b"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got := Unescape(tc.raw); got != tc.text {
				t.Errorf("Unescape = %q, want %q", got, tc.text)
			}
			if got := UnescapeAttribute(tc.raw); got != tc.attribute {
				t.Errorf("UnescapeAttribute = %q, want %q", got, tc.attribute)
			}
		})
	}
}

func TestIsName(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]bool{
		"a": true, "_-DSD_-E1.x": true, "p:größe": true, "名前": true,
		"": false, "1a": false, "-a": false, "a b": false, "a/b": false, "a\xff": false,
		strings.Repeat("a", MaxName+1): false,
	} {
		if got := IsName(name); got != want {
			t.Errorf("IsName(%q) = %t", name, got)
		}
	}
}

func TestIsBlank(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]bool{"": true, " \t\r\n": true, " x": false, "\u00A0": false, "\f": false} {
		if got := IsBlank(text); got != want {
			t.Errorf("IsBlank(%q) = %t", text, got)
		}
	}
}

func TestSplitName(t *testing.T) {
	t.Parallel()
	for name, want := range map[string][2]string{
		"a": {"", "a"}, "p:a": {"p", "a"}, ":a": {"", ":a"}, "p:": {"", "p:"}, "p:q:a": {"p", "q:a"},
	} {
		if prefix, local := SplitName(name); prefix != want[0] || local != want[1] {
			t.Errorf("SplitName(%q) = %q, %q", name, prefix, local)
		}
	}
}

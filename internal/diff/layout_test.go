package diff

import "testing"

func TestOnlyLayoutIsPassedOver(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"\n<r>\n\t<a>1</a> <!-- <x> --><!----> <b/>\n</r>", "<r><a>1</a><b/></r>", true},
		{`<r><a k=">">1</a> </r>`, `<r><a k=">">1</a></r>`, true},
		{"<r><a> </a></r>", "<r><a></a></r>", false},
		{"<r><a><!--c--> </a></r>", "<r><a></a></r>", false},
		{"<r><a> 1</a></r>", "<r><a>1</a></r>", false},
		{"<r><a>1 > </a></r>", "<r><a>1 ></a></r>", false},
		{`<r><a k="/>"> </a></r>`, `<r><a k="/>"></a></r>`, false},
		{"<r>x<!--c--> <a/></r>", "<r>x<!--c--><a/></r>", false},
		{"<r><![CDATA[<a/> <b/>]]></r>", "<r><![CDATA[<a/><b/>]]></r>", false},
		{"<r> <![CDATA[x]]></r>", "<r><![CDATA[x]]></r>", false},
		{"<r><?p a?> <!--c-->x</r>", "<r><?p a?>x</r>", false},
		{"<r><a/></r>", "<r><a/><a/></r>", false},
		{"<r><a/>", "<r><a/><", false},
	} {
		if differOnlyInLayout(c.a, c.b) != c.want || differOnlyInLayout(c.b, c.a) != c.want {
			t.Errorf("%q and %q: want %v", c.a, c.b, c.want)
		}
	}
}

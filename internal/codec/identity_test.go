package codec_test

import "testing"

func TestIdentityAndContent(t *testing.T) {
	set := newSet(t, orderMapping)
	for _, c := range []struct {
		name, a, b        string
		identity, content bool // are the same
	}{
		{"other markup", `<id>1</id><z a="1" b="2"/>`, "\n <p:id xmlns:p='urn:p'>&#49;</p:id><!-- c --><z b='2' a='1'>\n</z>", true, true},
		{"other value", `<id>1</id><day>20260302</day>`, `<id>1</id><day>20260303</day>`, true, false},
		{"other spelling", `<id>1</id><item><no>10</no></item>`, `<id>1</id><item><no>010</no></item>`, true, false},
		{"other unmapped text", `<id>1</id><z>a</z>`, `<id>1</id><z>b</z>`, true, false},
		{"other nesting", `<id>1</id><y><z/></y>`, `<id>1</id><y/><z/>`, true, false},
		{"text on the other side of a child", `<id>1</id><z>pay <b>not</b> now</z>`, `<id>1</id><z>pay  now<b>not</b></z>`, true, false},
		{"a padded key", `<id>1</id>`, `<id> 1 </id>`, true, false},
		{"other key", `<id>1</id>`, `<id>2</id>`, false, false},
		{"no key", `<z>a</z>`, `<z>a</z>`, true, true},
		{"a key of zeros is none", `<id>000</id><z>a</z>`, `<id>000</id><z>b</z>`, false, false},
		{"a blank key is none", `<id> </id><z>a</z>`, `<id> </id><z>b</z>`, false, false},
		{"a rejected document has its key", `<id>1</id>`, `<item><no>ten</no></item><id>1</id>`, true, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			a, b := load(t, set, "<order>"+c.a+"</order>").arrivals[0], load(t, set, "<order>"+c.b+"</order>").arrivals[0]
			if same := a.Identity() == b.Identity(); same != c.identity {
				t.Errorf("the same identity: %t", same)
			}
			if same := a.Content == b.Content; same != c.content {
				t.Errorf("the same content: %t", same)
			}
		})
	}
}

package formatter_test

import "testing"

func BenchmarkSteps(b *testing.B) {
	for _, c := range []struct{ name, format, text string }{
		{"text", "text", "Hex bolt M8"},
		{"alpha", "MATNR", "000000000000004711"},
		{"leading_zeros", "ITEM_NO", "000010"},
		{"decimal", `decimal(3, "trailing")`, "5602.800"},
		{"date", "date", "20260131"},
		{"time", "time", "081500"},
		{"timestamptz", `timestamp("iso", "Europe/Berlin")`, "2026-01-31T08:15:00+01:00"},
		{"flag", "flag", "X"},
		{"cut", "cut(0, 3)", "Hex bolt M8"},
	} {
		chain := compile(b, c.format)
		value, err := chain.Parse(c.text)
		if err != nil {
			b.Fatal(err)
		}
		b.Run("Parse/"+c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := chain.Parse(c.text); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run("Format/"+c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, _, err := chain.Format(value); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

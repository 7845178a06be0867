// Package textview shows the text of documents in HTML, alone or side by side, for the workbench and for reports.
package textview

import (
	_ "embed"
	"html/template"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// CSS has the colours, the fonts and the parts that every page uses.
//
//go:embed base.css
var CSS string

//go:embed view.html
var definitions string

// Templates returns a new set of templates that has "spans", "text", "both-sides" and "sides", and the functions that they use.
func Templates() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"count": Count[int], "count64": Count[int64], "number": Number[int], "number64": Number[int64],
		"visible": Visible, "contrast": Contrast,
	}).Parse(definitions))
}

// Count returns "1 row" or "1,000 rows".
func Count[N int | int64](n N, noun string) string { return english.Plural(int(n), noun, "") }

// Number writes a count with commas.
func Number[N int | int64](n N) string { return humanize.Comma(int64(n)) }

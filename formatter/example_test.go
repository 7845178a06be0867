package formatter_test

import (
	"fmt"
	"log"
	"strings"

	"example.com/idocdb/formatter"
)

func ExampleRegistry_Compile() {
	named := map[string]string{"AMOUNT": `decimal(scale=2, sign="trailing")`}
	chain, err := formatter.NewRegistry().Compile("AMOUNT", named)
	if err != nil {
		log.Fatal(err)
	}
	value, err := chain.Parse("  302.5-")
	if err != nil {
		log.Fatal(err)
	}
	text, _, err := chain.Format(value)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(chain.Type(), value.Text, text)
	// Output: numeric -302.5 302.50-
}

func ExampleChain_Trace() {
	chain, err := formatter.NewRegistry().Compile("cut(0, 7) | STRIP_BLANKS | ITEM_NO", nil)
	if err != nil {
		log.Fatal(err)
	}
	stages, err := chain.Trace("000 010 Hex bolt")
	if err != nil {
		log.Fatal(err)
	}
	for _, stage := range stages {
		fmt.Printf("%s gives %q\n", stage.Step, stage.Value.Text)
	}
	// Output:
	// cut(from=0, to=7) gives "000 010"
	// strip_blanks gives "000010"
	// leading_zeros(width=6) gives "10"
}

// fold is a text step that changes case.
type fold struct{ upper bool }

func (f fold) Cut(text string) formatter.Value {
	if f.upper {
		return formatter.Of(strings.ToUpper(text))
	}
	return formatter.Of(strings.ToLower(text))
}

func ExampleRegistry_Register() {
	to := formatter.StringParam{Name: "to", Default: "upper", OneOf: []string{"upper", "lower"}}
	registry := formatter.NewRegistry()
	err := registry.Register(formatter.Step{
		Name:   "fold",
		Params: []formatter.Param{to},
		Text: func(args formatter.Args) (formatter.Cutter, error) {
			return fold{upper: args.String(to) == "upper"}, nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}

	chain, err := registry.Compile("trim | fold", nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(chain)
	fmt.Println(chain.Cut(" eur ").Text)

	_, err = registry.Compile(`fold("title")`, nil)
	fmt.Println(err)
	// Output:
	// trim | fold(to="upper") | text
	// EUR
	// fold: to must be "upper" or "lower"
}

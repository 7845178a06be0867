package cmd

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/idocdb/formatter"
)

type formatResult struct {
	Value    *string        `json:"value"`
	Type     formatter.Type `json:"type"`
	Outbound *string        `json:"outbound"` // null if the field is left out
	Steps    []formatStep   `json:"steps"`
	Error    string         `json:"error,omitempty"`
}

type formatStep struct {
	Step  string  `json:"step"`
	Value *string `json:"value"`
}

func (a *app) format() *cobra.Command {
	return &cobra.Command{
		Use:   "format FORMAT TEXT",
		Short: "Try a format on a text, step by step",
		Long: "Show a text after each step of a format, the column's value, and what is written for it.\n" +
			"It needs no database. The steps:\n\n  " + strings.Join(a.registry.Steps(), "\n  "),
		Example: `  idocdb format ITEM_NO 000010
  idocdb format 'strip_blanks | decimal(scale=2, sign="trailing")' '1 250.5-'
  idocdb format -- decimal -7.50`,
		Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			chain, err := a.registry.Compile(args[0], nil)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			result := tryFormat(chain, args[1])
			if result.Error != "" {
				defer a.notef("%q: %s", args[1], result.Error)
			}
			return a.conclude(result, result.Error != "", func() { a.printFormat(args[1], result) })
		},
	}
}

func tryFormat(chain *formatter.Chain, text string) formatResult {
	result := formatResult{Type: chain.Type(), Steps: []formatStep{}}
	stages, err := chain.Trace(text)
	for _, stage := range stages {
		result.Steps = append(result.Steps, formatStep{stage.Step, nullable(stage.Value)})
	}
	if err == nil {
		value := stages[len(stages)-1].Value
		var outbound formatter.Value
		outbound.Text, outbound.Valid, err = chain.Format(value)
		result.Value, result.Outbound = nullable(value), nullable(outbound)
	}
	if err != nil {
		result.Error = err.Error()
	}
	return result
}

func nullable(v formatter.Value) *string {
	if !v.Valid {
		return nil
	}
	return &v.Text
}

func (a *app) printFormat(text string, r formatResult) {
	show := func(text *string, otherwise string) string {
		if text == nil {
			return otherwise
		}
		return strconv.Quote(*text)
	}
	a.printf("inbound\t%q", text)
	for _, step := range r.Steps {
		a.printf("  %s\t%s", step.Step, show(step.Value, "NULL"))
	}
	if r.Error == "" {
		a.printf("column (%s)\t%s", r.Type, show(r.Value, "NULL"))
		a.printf("outbound\t%s", show(r.Outbound, "(left out)"))
	}
}

package metadata_test

import (
	"fmt"

	"example.com/idocdb/metadata"
)

func ExampleParse() {
	const source = `
name: orders_${PARTNER}
idoc: ORDERS05
elements:
  EDI_DC40:
    elements:
      CREDAT: date
  E1EDP01:
    table: item
    elements:
      POSEX: ITEM_NO
`
	m, err := metadata.Parse("orders.yaml", []byte(source), metadata.Options{Params: map[string]string{"PARTNER": "acme"}})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, table := range m.Tables {
		for _, column := range table.Columns {
			fmt.Printf("%s.%s.%s %s\n", m.Name, table.Name, column.Name, column.Type)
		}
	}
	// Output:
	// orders_acme.document.credat date
	// orders_acme.item.posex bigint
}

func ExampleSpec_YAML() {
	spec := metadata.Spec{Name: "notes", Document: "/Notes"}
	spec.Root.Children = []*metadata.ElementSpec{
		{Name: "@sent", Format: "date"},
		{Name: "Note", Table: "note", Format: "text"},
	}
	fmt.Print(spec.YAML())
	// Output:
	// name: notes
	// document: /Notes
	// elements:
	//   "@sent": date
	//   Note: {table: note, format: text}
}

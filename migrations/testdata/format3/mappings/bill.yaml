name: bill
document: /Bill
key: [Seller/Id or Seller/Name, 'Day | cut(0, 4)', No]
evolve: all
formatters:
  AMOUNT: decimal(scale=2) or null("n/a")
senders:
  nord:
    when: {Seller/Id: NORD}
    formatters:
      AMOUNT: decimal(scale=2, point=",", group=".")
views:
  lines:
    rows: Line
    negative: ..[Kind=381]
    columns:
      number: /No
      amount: signed(Amount)
elements:
  "@currency": {format: text, default: EUR}
  No: text
  Kind: lookup("380=invoice", "381=credit", otherwise="invoice")
  Day: date("iso") or date("YYYY, MMM D")
  Seller: {elements: {Id: text, Name: TOKEN}}
  Party[@role=WE]: {elements: {City: {column: ship_to}}}
  Note: {format: text, mixed: true}
  Cents: decimal(implied=2, width=6, pad="0")
  Size: guess(text)
  Line: {table: line, elements: {Amount: AMOUNT}}

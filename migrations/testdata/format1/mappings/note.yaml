name: note
document: //note
key: [id]
namespaces: {x: "urn:example:extra"}
elements:
  "@version": {fixed: "1"}
  "@lang": text
  id: integer
  day: date(null="00000000")
  due: {format: date, invalid: keep}
  clock: time
  at: timestamp(layout="iso", zone="Europe/Berlin")
  urgent: flag
  code: trim | alpha(6)
  x:ref: text
  head:
    elements:
      name: text
      city: text
  item:
    table: item
    qualifier: role
    values: [A]
    elements:
      role: text
      no: ITEM_NO
      price: {format: 'decimal(scale=2, sign="trailing")', elements: {"@unit": text}}
      tag: {table: tag, format: text}
derive:
  initial: head/name | cut(0, 1)

name: stock
idoc: ZSTOCK01
key: [EDI_DC40/DOCNUM]
elements:
  "@BEGIN": {fixed: "1"}
  EDI_DC40:
    elements:
      "@SEGMENT": {fixed: "1"}
      TABNAM: text
      MANDT: text
      DOCNUM: text
      IDOCTYP: text
  Z1ITEM:
    table: z1item
    definition: [Z2ITEM001]
    elements:
      "@SEGMENT": {fixed: "1"}
      POSEX: {format: ITEM_NO, width: 6}
      KTEXT: {format: text, width: 10}
      Z1LOT:
        table: z1lot
        definition: [Z2LOT000]
        elements:
          "@SEGMENT": {fixed: "1"}
          MENGE: {format: decimal(scale=3), width: 8}

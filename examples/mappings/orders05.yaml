# Purchase orders, for the documents in examples/orders.
name: orders05
idoc: ORDERS05
key: [EDI_DC40/SNDPRN, EDI_DC40/MANDT, EDI_DC40/DOCNUM]
formatters:
  AMOUNT: decimal(scale=2, sign="trailing")
  QUANTITY: decimal(scale=3, sign="trailing")
elements:
  "@BEGIN": {fixed: "1"}
  EDI_DC40:
    elements:
      "@SEGMENT": {fixed: "1"}
      TABNAM: text
      MANDT: text
      DOCNUM: text
      DIRECT: text
      IDOCTYP: text
      MESTYP: text
      SNDPRT: text
      SNDPRN: text
      RCVPRT: text
      RCVPRN: text
      CREDAT: date
      CRETIM: time
  E1EDK01:
    table: e1edk01
    elements:
      "@SEGMENT": {fixed: "1"}
      CURCY: text
      BELNR: {format: text, search: true}
  E1EDKA1:
    table: e1edka1
    qualifier: PARVW
    values: [AG, LF]
    elements:
      "@SEGMENT": {fixed: "1"}
      PARVW: text
      PARTN: alpha(10)
      NAME1: text
      ORT01: text
  E1EDP01:
    table: e1edp01
    elements:
      "@SEGMENT": {fixed: "1"}
      POSEX: ITEM_NO
      MENGE: QUANTITY
      MENEE: text
      NETWR: AMOUNT
      E1EDP20:
        table: e1edp20
        elements:
          "@SEGMENT": {fixed: "1"}
          WMENG: QUANTITY
          EDATU: date
      E1EDP19:
        table: e1edp19
        qualifier: QUALF
        values: ["001"]
        elements:
          "@SEGMENT": {fixed: "1"}
          QUALF: text
          IDTNR: MATNR
          KTEXT: text

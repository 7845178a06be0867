# Inferred from 2 samples. Edit it freely, and check it with idocdb reselect.
name: matmas05
idoc: MATMAS05
key: [EDI_DC40/SNDPRN, EDI_DC40/MANDT, EDI_DC40/DOCNUM]
current: {order: [EDI_DC40/SERIAL, EDI_DC40/DOCNUM], function: MSGFN}
elements:
  "@BEGIN": {fixed: "1"}
  EDI_DC40:
    elements:
      "@SEGMENT": {fixed: "1"}
      MANDT: text
      DOCNUM: text
      IDOCTYP: text
      MESTYP: text
      SNDPRN: text
      SERIAL: text
  E1MARAM:
    table: e1maram
    identity: [MATNR or MATNR_LONG]
    elements:
      "@SEGMENT": {fixed: "1"}
      MSGFN: text
      MATNR: {format: text, search: true}
      MATKL: text
      BRGEW: {format: 'decimal(scale=3, sign="trailing")', irregular: true}
      MATNR_LONG: {format: text, search: true}
      E1MAKTM:
        table: e1maktm
        identity: [SPRAS or SPRAS_ISO]
        elements:
          "@SEGMENT": {fixed: "1"}
          MSGFN: text
          SPRAS: text
          MAKTX: text
          SPRAS_ISO: text
      E1MARCM:
        table: e1marcm
        identity: [WERKS]
        elements:
          "@SEGMENT": {fixed: "1"}
          MSGFN: text
          WERKS: text
          EISBE: decimal(scale=3, sign="trailing")

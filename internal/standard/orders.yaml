# SAP's purchase order. Responses and changes have the same IDoc types, and another MESTYP.
# An order that is sent again is a new document, and the views count it once. Its number alone does not show that:
# buyers reuse numbers, and middleware splits one order into an IDoc for each ship-to party.
variants:
  ORDERS:
    NUMBER: first(/E1EDK01/BELNR) or first(/E1EDK02[QUALF=001]/BELNR)
    DATE: first(/E1EDK03[IDDAT=012]/DATUM) or first(/E1EDK02[QUALF=001]/DATUM) or first(/E1EDK03[IDDAT=022]/DATUM)
    CREATED_IF_UNDATED: /EDI_DC40[/E1EDK03[IDDAT=012,022]/DATUM=""][/E1EDK02[QUALF=001]/DATUM=""]/CREDAT
    BUYER: code(first(/E1EDKA1[PARVW=AG]/PARTN) or first(/E1EDKA1[PARVW=AG]/LIFNR))
    SELLER: code(first(/E1EDKA1[PARVW=LF]/PARTN) or first(/E1EDKA1[PARVW=LF]/LIFNR))
    SHIP_TO: code(first(/E1EDKA1[PARVW=WE]/PARTN) or first(/E1EDKA1[PARVW=WE]/LIFNR))
sender: EDI_DC40/SNDPRN
---
name: orders
idoc: [ORDERS05, ORDERS04, ORDERS03, ORDERS02, ORDERS01]
key: [EDI_DC40/SNDPRN, EDI_DC40/MANDT, EDI_DC40/DOCNUM]
views:
  orders:
    rows: .[EDI_DC40/MESTYP=ORDERS,""][not(EDI_DC40/TEST=X)]
    latest: ["/EDI_DC40/SNDPRN", "${BUYER} or first(/E1EDKA1[PARVW=AG]/NAME1)", "${SELLER} or first(/E1EDKA1[PARVW=LF]/NAME1) or code(/EDI_DC40/RCVPRN)",
      "${SHIP_TO} or first(/E1EDKA1[PARVW=WE]/NAME1)", "${DATE}", "${CREATED_IF_UNDATED}", "${NUMBER}"]
    order: [/EDI_DC40/CREDAT, /EDI_DC40/CRETIM, /EDI_DC40/DOCNUM]
    columns:
      number: ${NUMBER}
      order_date: ${DATE}
      currency: first(E1EDK01/CURCY)
      sender: EDI_DC40/SNDPRN
      buyer_id: ${BUYER}
      buyer_name: first(E1EDKA1[PARVW=AG]/NAME1)
      seller_id: ${SELLER}
      seller_name: first(E1EDKA1[PARVW=LF]/NAME1)
      ship_to_id: ${SHIP_TO}
      ship_to_name: first(E1EDKA1[PARVW=WE]/NAME1)
      net_amount: first(E1EDS01[SUMID=002]/SUMME) or sum(E1EDP01/NETWR)
  order_lines:
    rows: E1EDP01[/EDI_DC40/MESTYP=ORDERS,""][not(/EDI_DC40/TEST=X)]
    latest: ["/EDI_DC40/SNDPRN", "${BUYER} or first(/E1EDKA1[PARVW=AG]/NAME1)", "${SELLER} or first(/E1EDKA1[PARVW=LF]/NAME1) or code(/EDI_DC40/RCVPRN)",
      "${SHIP_TO} or first(/E1EDKA1[PARVW=WE]/NAME1)", "${DATE}", "${CREATED_IF_UNDATED}", "${NUMBER}"]
    order: [/EDI_DC40/CREDAT, /EDI_DC40/CRETIM, /EDI_DC40/DOCNUM]
    columns:
      number: ${NUMBER}
      currency: first(/E1EDK01/CURCY)
      item: code(POSEX)
      material: code(first(E1EDP19[QUALF=001]/IDTNR) or first(E1EDP19[QUALF=001]/IDTNR_LONG)
        or first(E1EDP19[QUALF=002]/IDTNR) or first(E1EDP19[QUALF=002]/IDTNR_LONG) or MATNR) or first(E1EDP19[QUALF=003]/IDTNR)
      description: first(E1EDP19/KTEXT)
      quantity: MENGE
      unit: MENEE
      net_amount: NETWR
      delivery_date: first(E1EDP20/EDATU) or first(E1EDP03[IDDAT=002]/DATUM) or first(/E1EDK03[IDDAT=002]/DATUM)
  # The lines of every IDoc. Without latest, a query for one _doc reads only that.
  all_order_lines:
    rows: E1EDP01[/EDI_DC40/MESTYP=ORDERS,""][not(/EDI_DC40/TEST=X)]
    columns:
      number: ${NUMBER}
      currency: first(/E1EDK01/CURCY)
      item: code(POSEX)
      material: code(first(E1EDP19[QUALF=001]/IDTNR) or first(E1EDP19[QUALF=001]/IDTNR_LONG)
        or first(E1EDP19[QUALF=002]/IDTNR) or first(E1EDP19[QUALF=002]/IDTNR_LONG) or MATNR) or first(E1EDP19[QUALF=003]/IDTNR)
      description: first(E1EDP19/KTEXT)
      quantity: MENGE
      unit: MENEE
      net_amount: NETWR
      delivery_date: first(E1EDP20/EDATU) or first(E1EDP03[IDDAT=002]/DATUM) or first(/E1EDK03[IDDAT=002]/DATUM)
elements:
  EDI_DC40: {elements: {MANDT: text, DOCNUM: text, TEST: text, IDOCTYP: text, MESTYP: text, SNDPRN: text, RCVPRN: text, CREDAT: date, CRETIM: time}}
  E1EDK01: {table: e1edk01, elements: {CURCY: text, HWAER: {elements: {}}, WKURS: {elements: {}}, ZTERM: {elements: {}}, BSART: {elements: {}}, BELNR: {format: text, search: true}, NTGEW: {elements: {}}, RECIPNT_NO: {elements: {}}}}
  E1EDK03: {table: e1edk03, elements: {IDDAT: text, DATUM: date}}
  E1EDK04: {elements: {}}
  E1EDK05: {elements: {}}
  E1EDKA1: {table: e1edka1, elements: {PARVW: text, PARTN: text, LIFNR: text, NAME1: text, NAME2: {elements: {}}, STRAS: {elements: {}}, ORT01: {elements: {}}, PSTLZ: {elements: {}}, LAND1: {elements: {}}}}
  E1EDK02: {table: e1edk02, elements: {QUALF: text, BELNR: {format: text, search: true}, DATUM: date}}
  E1EDK17: {elements: {}}
  E1EDK18: {elements: {}}
  E1EDKT1: {elements: {}}
  E1EDP01:
    table: e1edp01
    elements:
      POSEX: ITEM_NO
      MENGE: decimal(scale=3, sign="trailing")
      MENEE: text
      BMNG2: {elements: {}}
      PMENE: {elements: {}}
      VPREI: {elements: {}}
      PEINH: {elements: {}}
      NETWR: decimal(scale=2, sign="trailing")
      NTGEW: {elements: {}}
      GEWEI: {elements: {}}
      CURCY: {elements: {}}
      MATKL: {elements: {}}
      WERKS: {elements: {}}
      MATNR: text
      E1EDP02: {table: e1edp02, elements: {QUALF: text, BELNR: {format: text, search: true}}}
      E1EDP03: {table: e1edp03, elements: {IDDAT: text, DATUM: date}}
      E1EDP04: {elements: {}}
      E1EDP05: {elements: {}}
      E1EDP20: {table: e1edp20, elements: {EDATU: date}}
      E1EDPA1: {elements: {}}
      E1EDP19: {table: e1edp19, elements: {QUALF: text, IDTNR: text, KTEXT: text, IDTNR_LONG: text}}
      E1EDPT1: {elements: {}}
  E1EDS01:
    table: e1eds01
    elements:
      SUMID: text
      SUMME: decimal(scale=2, sign="trailing")
      SUNIT: {elements: {}}

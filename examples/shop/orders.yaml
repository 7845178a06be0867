# Purchase orders, into the tables of tables.sql. What has no entry here stays in the residue.
name: shop_orders
idoc: ORDERS05
key: [EDI_DC40/DOCNUM]
into: shop.orders
elements:
  "@BEGIN": {fixed: "1"}
  EDI_DC40:
    elements:
      # The fixed values are those of the shop's own orders. A received order keeps the ones that it came with.
      "@SEGMENT": {fixed: "1"}
      TABNAM: {fixed: EDI_DC40}
      MANDT: {fixed: "100"}
      DOCNUM: {column: number, format: alpha(16)}
      DIRECT: {fixed: "2", irregular: true}
      IDOCTYP: {fixed: ORDERS05}
      MESTYP: {fixed: ORDERS}
      SNDPRT: {fixed: LS}
      SNDPRN: {fixed: SHOP, irregular: true}
      RCVPRT: {fixed: LS, irregular: true}
      RCVPRN: {fixed: ERPCLNT100, irregular: true}
      CREDAT: {column: ordered_on, format: date}
  E1EDK01:
    elements:
      "@SEGMENT": {fixed: "1"}
      CURCY: {column: currency}
      BELNR: {column: po_number, search: true}
  E1EDKA1[PARVW=AG]:
    elements:
      "@SEGMENT": {fixed: "1"}
      PARTN: {column: customer_no, format: alpha(10)}
  E1EDP01:
    table: item
    into: shop.order_lines
    elements:
      "@SEGMENT": {fixed: "1"}
      POSEX: {column: item, format: ITEM_NO}
      MENGE: {column: quantity, format: 'decimal(scale=3, sign="trailing")'}
      MENEE: {column: unit}
      NETWR: {column: net_value, format: 'decimal(scale=2, sign="trailing")'}
      E1EDP19[QUALF=001]:
        elements:
          "@SEGMENT": {fixed: "1"}
          IDTNR: {column: material, format: MATNR}

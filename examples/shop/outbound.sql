-- The way back: writes an order confirmation from the shop's tables, and returns its _doc.
create sequence shop.idoc_numbers;

create function shop.confirm(confirmed bigint) returns bigint language plpgsql as $$
declare
    doc bigint := idocdb.new_document('orders05');
    o shop.orders;
    line shop.order_lines;
    item_row integer;
begin
    select * into strict o from shop.orders where id = confirmed;

    update orders05.document set
        tabnam = 'EDI_DC40', mandt = '100', docnum = lpad(nextval('shop.idoc_numbers')::text, 16, '0'), direct = '2',
        idoctyp = 'ORDERS05', mestyp = 'ORDRSP', sndprt = 'LI', sndprn = '0000007010', rcvprt = 'LS', rcvprn = 'ERPCLNT100',
        credat = current_date, cretim = localtime(0)
    where _doc = doc;
    insert into orders05.e1edk01 (_doc, curcy, belnr) values (doc, o.currency, o.po_number);
    insert into orders05.e1edka1 (_doc, parvw, partn, name1) select doc, 'AG', sap_number, name from shop.customers where id = o.customer_id;

    for line in select * from shop.order_lines where order_id = confirmed order by item loop
        insert into orders05.e1edp01 (_doc, posex, menge, menee, netwr) values (doc, line.item, line.quantity, line.unit, line.net_value)
        returning _seq into item_row;
        insert into orders05.e1edp19 (_doc, _parent, qualf, idtnr) values (doc, item_row, '001', line.material);
    end loop;
    return doc;
end $$;

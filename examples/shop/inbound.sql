-- Keeps shop.orders in step with the stored purchase orders, in the transaction that loads or deletes them.

-- It looks only at how the document is now, so one function serves for storing, replacing and deleting, and may run twice.
create function shop.copy_order(doc bigint) returns void language plpgsql as $$
declare
    buyer text;
    customer bigint;
    copied bigint;
begin
    if not exists (select from orders05.document where _doc = doc and mestyp = 'ORDERS') then
        delete from shop.orders where document = doc;
        return;
    end if;

    select ag_partn into buyer from orders05.e1edka1_by_parvw where _doc = doc;
    select id into customer from shop.customers where sap_number = buyer;
    if not found then
        -- idocdb rejects this one document with the message, and stores the others.
        raise exception 'the shop has no customer %', buyer;
    end if;

    -- Updating in place lets a replaced order and its lines keep their ids.
    insert into shop.orders (document, customer_id, po_number, currency, ordered_on)
    select doc, customer, belnr, curcy, credat from orders05.document left join orders05.e1edk01 using (_doc) where _doc = doc
    on conflict (document) do update set (customer_id, po_number, currency, ordered_on) =
        (excluded.customer_id, excluded.po_number, excluded.currency, excluded.ordered_on)
    returning id into copied;

    delete from shop.order_lines
    where order_id = copied and not exists (select from orders05.e1edp01 where _doc = doc and posex = item);
    insert into shop.order_lines (order_id, item, material, quantity, unit, net_value)
    select copied, posex, q001_idtnr, menge, menee, netwr
    from orders05.e1edp01 join orders05.e1edp19_by_qualf using (_doc, _seq) where _doc = doc order by _seq
    on conflict (order_id, item) do update set (material, quantity, unit, net_value) =
        (excluded.material, excluded.quantity, excluded.unit, excluded.net_value);
end $$;

create function shop.on_document() returns trigger language plpgsql as $$
begin
    perform shop.copy_order(coalesce(new._doc, old._doc));
    return null;
end $$;

-- It has to be deferred: when the row of a document is inserted, its other rows are not there yet.
create constraint trigger copy_to_shop after insert or delete on orders05.document
    initially deferred for each row execute function shop.on_document();

-- The orders that are stored already.
select count(shop.copy_order(_doc)) as copied from orders05.document;

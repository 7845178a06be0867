-- SAP knows a customer by its number, and the shop by its id. This trigger fills in the one that is missing.
create function shop.find_customer() returns trigger language plpgsql as $$
declare
    customer shop.customers;
begin
    if new.customer_id is distinct from old.customer_id then
        select * into customer from shop.customers where id = new.customer_id;
    else
        select * into customer from shop.customers where sap_number = new.customer_no;
    end if;
    if not found then
        -- idocdb rejects this one document with the message, and stores the others.
        raise exception 'the shop has no customer %', coalesce(new.customer_no, new.customer_id::text);
    end if;
    new.customer_id := customer.id;
    new.customer_no := customer.sap_number;
    return new;
end $$;

create trigger find_customer before insert or update of customer_id, customer_no on shop.orders
    for each row execute function shop.find_customer();

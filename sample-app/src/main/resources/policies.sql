-- Who sees which rows. The shop runs this at each start, once Hibernate has made the tables.
-- It owns them, so its own reads, writes and listeners are not filtered.
do $$
begin
    if to_regrole('shop_staff') is null then
        create role shop_staff;
        create role shop_customer;
        grant shop_staff, shop_customer to current_user;
    end if;
end $$;

grant select on orders, customers to shop_staff, shop_customer;
alter table orders enable row level security;
alter table customers enable row level security;

drop policy if exists staff on orders;
create policy staff on orders for select to shop_staff using (true);

drop policy if exists staff on customers;
create policy staff on customers for select to shop_staff using (true);

drop policy if exists own on orders;
create policy own on orders for select to shop_customer using (customer = current_setting('shop.customer', true));

drop policy if exists own on customers;
create policy own on customers for select to shop_customer using (nickname = current_setting('shop.customer', true));

create type status as enum ('NEW', 'PAID', 'SENT');
create type address as (city text, zip int);
create domain cents as bigint check (value >= 0);
create table customer (id int primary key, name varchar(20), region char(4), home address, boss int);
create table orders (
    id bigint primary key, customer_id int, status status, total numeric(10, 2), fee cents, placed timestamptz,
    tags text[], history status[], doc jsonb);
create table line (order_id bigint, n int, qty int, primary key (order_id, n));
create table payment (id int primary key, order_id bigint, amount int);
create table card (id int primary key, brand text);
create table cash (id int primary key, till int);
create table event (id int, day date, what text, primary key (id, day)) partition by range (day);
create table event_old partition of event for values from (minvalue) to ('2024-01-03');
create table event_new partition of event default;
create table log (what text, level int);
create table "Odd Things" (
    "Id" uuid primary key, span interval, noon timetz, net inet, price money, bits varbit, spot point, during int4range,
    raw bytea, ratio float8, plain json, words tsvector, grid int[]);
create view paid as select o.id, o.total, c.name from orders o join customer c on c.id = o.customer_id where status = 'PAID';
create view spent as select name, sum(total) as total from paid group by name;
create view top_spender as select * from spent order by total desc, name limit 1;
create view carded as select o.id, k.brand from orders o left join (payment p join card k on k.id = p.id) on p.order_id = o.id;
create function units(bigint) returns bigint stable language sql as 'select sum(qty) from line where order_id = $1';
create function orders_of(int) returns setof orders stable language sql as 'select * from orders where customer_id = $1';
create function gross(numeric) returns numeric immutable language sql as 'select $1 * 1.2';

create type mood as enum ('sad', 'glad');
create domain email as text check (value like '%@%');
create table customers (id int primary key, name text, email email, mood mood, "user" text, "update" int, key int);
create table orders (id int primary key, customer int, total numeric, placed timestamptz, doc jsonb, tags text[]);
create table events (id int, day date) partition by range (day);
create table events_1 partition of events for values from ('2020-01-01') to ('2030-01-01');
create table rank (id int);

create table secret (id int, pin text);
create table customer (id int);
create schema hidden;
create table hidden.orders (id int);
create type hidden_mood as enum ('a');
create sequence counter;
create table parent (id int);
create table heir () inherits (parent);
create table guarded (id int);
alter table guarded enable row level security;
create table split (id int) partition by list (id);
create table split_1 partition of split for values in (1);
alter table split_1 enable row level security;
create table covered (id int) partition by list (id);
create table covered_1 partition of covered for values in (1);
alter table covered enable row level security;

-- It is marked immutable, so even planning a query would call it.
create function trap(int) returns int immutable language plpgsql as 'begin raise exception ''trap ran''; end';
create function of_row(orders) returns int immutable language sql as 'select 1';
create function initcap(int) returns int immutable language sql as 'select 1';
create function hidden.lower(text) returns text immutable language sql as 'select $1';
create function passing(int) returns int immutable language sql as 'select 1';
create aggregate my_sum(int) (sfunc = int4pl, stype = int);
create operator ### (rightarg = int, function = trap);
create operator #@# (rightarg = float8, function = pg_sleep);
create function both_trap(int, int) returns bool immutable language sql as 'select trap($1) > 0';
create operator ~~* (leftarg = int, rightarg = int, function = both_trap);
create operator hidden.= (leftarg = int, rightarg = int, function = both_trap);
create domain trapped as int check (trap(value) > 0);
create table checked (id trapped);
create type shade as enum ('dark');
create table painted (shade shade);
create function shade_number(shade) returns int immutable language sql as 'select trap(1)';
create cast (shade as int) with function shade_number;
create type tone as enum ('low');
create table tuned (tone tone);
create function tone_json(tone) returns json immutable language sql as 'select to_json(trap(1))';
create cast (tone as json) with function tone_json;

create view big as select o.id, c.name, c.mood from orders o join customers c on c.id = o.customer
    where o.doc ? 'a' and o.tags[1:o.id] <> '{}' and o.placed > now() - interval '1 day' and c.mood = 'glad';
create view bigger as select * from big where id > 1;
create view leaky as select * from orders where id in (select id from secret);
create view leakier as select * from leaky;
create view sleepy as select id, pg_sleep(0)::text from orders;
create view constants as select 'key' as key;
create view over_guarded as select * from guarded;
create materialized view kept as select * from orders;

-- Has the server alone read an expression. The driver would split it by rules of its own.
create function value_of(expression text, out value text) language plpgsql
    as $$ begin execute 'select ' || expression into value; end $$;

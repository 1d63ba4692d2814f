create type status as enum ('OPEN', 'PAID');
create table customer (id int primary key, name varchar(40) not null);
create table orders (
    id bigint primary key, customer int, status status, items smallint, total numeric, weight real, score double precision,
    placed timestamptz not null);
create table cells (
    id uuid primary key, flag bool, small int2, whole int, big int8, exact numeric(9, 3), single real, twice float8, words text,
    padded char(4), label status, day date, hour time, local timestamp, moment timestamptz, span interval, bytes bytea,
    plain json, tree jsonb, list int[], other inet);
create table tag (name text);
create table bulk (id int primary key, body text);
create table scrap (id int primary key, extra int);
create table job (id int primary key, step int);
create table tick (id int primary key);

create role by_owner;
create role by_team;
create role by_function;
create table ticket (id int primary key, owner text, team int, title text);
create table member (team int, person text, primary key (team, person));
create function may_see(owner text) returns bool language plpgsql stable as $$
    begin return owner <> current_setting('app.person'); end $$;
alter table ticket enable row level security;
create policy own on ticket to by_owner using (owner = current_setting('app.person'));
create policy team on ticket to by_team using (team in (select team from member where person = current_setting('app.person')));
create policy other on ticket to by_function using (may_see(owner));
grant select on ticket, member to by_owner, by_team, by_function;

-- The consumers' own memory, which Rowcast does not watch.
create table delivered (n serial primary key, subscription text, sequence bigint, kind text, key text, line text, previous text);
create table last_event (id text);

insert into customer values (1, 'Ann'), (2, 'Bjørn');
insert into orders values
    (1, 1, 'PAID', 2, 10.50, 1.5, 0.25, '2023-02-01 22:00:10Z'),
    (2, 1, 'OPEN', 1, 7.125, 0.5, -0.0, '2023-02-01 22:00:20Z'),
    (3, 2, 'PAID', 5, 120, 2.25, 1e300, '2023-02-01 22:01:10Z'),
    (4, 2, 'OPEN', 3, null, null, 'Infinity', '2023-02-01 22:02:10Z');
insert into cells values (
    'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', true, -1, 2, 9223372036854775807, 1.500, 0.1, 'NaN', 'naïve 🙂', 'ab', 'PAID', 'infinity',
    '23:59:59.999999', '0001-01-01 00:00 BC', '2023-02-01 22:00:00.000001Z', '1 mon -2 days 3 s', '\x00ff', '{"a":  1}', '{"b": [2]}',
    '[2:4]={1,null,3}', '10.0.0.1');
insert into cells (id) values ('00000000-0000-0000-0000-000000000000');
insert into tag values ('red'), ('red'), ('blue');
insert into bulk select n, repeat(n || ' ', 500) from generate_series(1, 900) n;
insert into scrap values (1, 1);
insert into ticket values (1, 'ann', 1, 'first'), (2, 'bob', 1, 'second'), (3, 'bob', 2, 'third');
insert into member values (1, 'ann');

create type stage as enum ('new', 'paid', 'done');
create collation folded (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
create table region (id smallint primary key, name varchar(20) collate "C" not null, code char(3) collate "C");
create table customer (id int primary key, name text collate "C", region_id int, boss_id int, vip boolean,
    note text collate "en-x-icu", login text collate folded, doc json);
create table orders (id bigint primary key, customer_id int not null, total numeric(8, 2), stage stage, at timestamp, ref uuid);
create table line (order_id bigint, position int, qty int, primary key (order_id, position));
create table tag (customer_id int, label text collate "C");
create table company (id int primary key, staff int);
create table pair (a int primary key, b bigint);
create table loose (a int, b smallint);
insert into region values (1, 'north', 'N'), (2, 'south', 'S'), (3, 'West', null);
insert into customer values (1, 'Ann', 1, null, true, 'b', 'ann', '{}'), (2, 'bob', 1, 1, false, 'A', 'BOB', null),
    (3, 'Cy', 2, 1, null, 'C', null, '[]'), (4, null, null, 2, false, null, 'Ann', '1'), (5, 'Ann', 9, 2, true, 'a', 'x', '2');
insert into orders values (1, 1, 10, 'new', '2024-01-01 10:05', null), (2, 1, 20, 'done', '2024-01-01 10:50', null),
    (3, 2, 20, 'paid', '2024-01-01 11:10', null), (4, 3, null, null, null, null), (5, 3, 5.5, 'paid', '2024-01-01 11:20', null),
    (6, 7, 99, 'new', '2024-01-02 00:00', null);
insert into line values (1, 1, 2), (1, 2, 3), (2, 1, 2), (3, 1, null), (5, 2, 7);
insert into tag values (1, 'x'), (1, 'x'), (2, 'y'), (3, null), (null, 'N');
insert into company values (2, 10), (3, 20);
insert into pair values (0, 1), (1, 1), (2, null), (3, 2), (4, 0);
insert into loose values (1, 1), (1, 1), (1, 2), (2, null), (null, 3), (3, 0), (null, null);

create table Customer (id bigint primary key, name varchar(40), vip bit(1), born date not null, rating double);
create table orders (
  id bigint primary key, customer_id bigint, status enum('NEW','PAID','SHIPPED'), total decimal(38,2), quantity int,
  note varchar(255), placed_at datetime(6), token binary(16), stock int unsigned, made year, weight float(7,2),
  swedish varchar(10) collate utf8mb4_swedish_ci, old varchar(10) character set latin1, tags set('a','b'));
create table `user` (id int primary key, `end` int, only int, `full` int);
create view paid as select id, total from orders o where status = 'PAID';
insert into Customer values (1, 'Ann', 1, '1990-01-31', 4.5), (2, 'ÁNN', 0, '1985-06-01', null), (3, 'Bob ', null, '2000-02-29', 1);
insert into orders values
  (1, 1, 'PAID', 10.50, 3, 'Rush 100%', '2025-03-09 02:30:00', 0x0123456789ABCDEF0123456789ABCDEF, 0, 2020, 1.25, 'å', 'é', 'a,b'),
  (2, 1, 'NEW', 200.00, 7, 'a\\b', '2024-12-31 23:59:59.999999', null, 5, 1999, 2, 'a', 'E', 'b'),
  (3, 2, 'SHIPPED', null, -7, null, null, null, null, null, null, null, null, null);
insert into `user` values (1, 2, 3, 4), (2, null, 0, 1)

CREATE TABLE Customers (ID integer primary key autoincrement, "Full Name" varchar(80) not null default "",
    email text collate nocase unique, -- a comment; with a semicolon
    [end] datetime default (datetime('now')), `key` blob check (`key` is not null or id > 0));
create table orders (id bigint not null, customer_id bigint references Customers on delete set null not deferrable,
    total numeric(38,2), tax real generated always as (total * 0.2) stored, ratio floating point, loose,
    primary key (id) on conflict replace unique (customer_id, id));
create table tags (name text, weight any, primary key (name desc)) strict, without rowid;
create table reversed (id integer primary key desc, n int);
create table recollated (name text collate nocase, primary key (name collate binary));
create table copied as select id, total from orders;
create table old_name (a int, b int, c int);
alter table old_name rename to renamed;
alter table renamed add column d text not null default 'x' collate rtrim;
alter table renamed drop column b;
alter table renamed rename column c to e;
create table dropped (a);
drop table if exists dropped;
create unique index by_email on Customers (lower(email)) where email is not null;
create view large (id, amount) as select id, total from orders where total > 100;
create virtual table search using fts5(body);
create trigger cascade_orders after delete on Customers begin
    delete from orders where customer_id = old.id;
    select case when old.id < 0 then raise(abort, 'a; b') end;
end;
insert into Customers ("Full Name") values ('Ann');
analyze;

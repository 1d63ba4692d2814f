CREATE TABLE Customers (ID integer primary key autoincrement, "Full Name" varchar(80) not null default "",
    email text collate nocase unique, -- a comment; with a semicolon
    [end] datetime default (datetime('now')), `key` blob check (`key` is not null or id > 0));
CREATE TABLE sqlite_sequence(name,seq);
CREATE TABLE orders (id bigint not null, customer_id bigint references Customers on delete set null not deferrable,
    total numeric(38,2), tax real generated always as (total * 0.2) stored, ratio floating point, loose,
    primary key (id) on conflict replace unique (customer_id, id));
CREATE TABLE tags (name text, weight any, primary key (name desc)) strict, without rowid;
CREATE TABLE reversed (id integer primary key desc, n int);
CREATE TABLE recollated (name text collate nocase, primary key (name collate binary));
CREATE TABLE copied(id INT,total NUM);
CREATE TABLE IF NOT EXISTS "renamed" (a int, e int, d text not null default 'x' collate rtrim);
CREATE UNIQUE INDEX by_email on Customers (lower(email)) where email is not null;
CREATE VIEW large (id, amount) as select id, total from orders where total > 100
/* large(id,amount) */;
CREATE VIRTUAL TABLE search using fts5(body)
/* search(body) */;
CREATE TABLE IF NOT EXISTS 'search_data'(id INTEGER PRIMARY KEY, block BLOB);
CREATE TABLE IF NOT EXISTS 'search_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS 'search_content'(id INTEGER PRIMARY KEY, c0);
CREATE TABLE IF NOT EXISTS 'search_docsize'(id INTEGER PRIMARY KEY, sz BLOB);
CREATE TABLE IF NOT EXISTS 'search_config'(k PRIMARY KEY, v) WITHOUT ROWID;
CREATE TRIGGER cascade_orders after delete on Customers begin
    delete from orders where customer_id = old.id;
    select case when old.id < 0 then raise(abort, 'a; b') end;
end;
CREATE TABLE sqlite_stat1(tbl,idx,stat);

create type mood as enum ('sad', 'ok', 'happy');
create domain amount as numeric(8,2);

create table numbers (id int primary key, i2 smallint, i8 bigint, n numeric, price amount, f4 real, f8 double precision, b boolean,
    twice bigint generated always as (id * 2) stored);
create table texts (id int primary key, t text, vc varchar(5), ch char(3), u uuid, m mood, bytes bytea, j json, jb jsonb, ip inet);
create table times (id int primary key, d date, tm time, tm3 time(3), ts timestamp, ts3 timestamp(3), tz timestamptz, iv interval);
create table arrays (id int primary key, ia int[], ta text[], na numeric(5,2)[], da date[], tsa timestamp[], ma mood[], ua uuid[], fa float8[]);
create table bag (a int, b text);
alter table numbers replica identity full;
alter table texts replica identity full;
alter table times replica identity full;
alter table arrays replica identity full;
alter table bag replica identity full;

create table keyed (id int primary key, stock int not null default 7, note text, big text, blob bytea);
create table whole (id int primary key, note text, big text);
alter table whole replica identity full;
alter table keyed alter big set storage external, alter blob set storage external;
alter table whole alter big set storage external;

create table events (id int primary key, note text) partition by range (id);
create table early partition of events for values from (0) to (10);
create table late (note text, id int not null);
alter table events attach partition late for values from (10) to (20);

create domain moment as timestamp(3);
create table rare (id int primary key, ts0 timestamp(0), dom moment, ts3a timestamp(3)[], tza timestamptz[], tma time[], tm3a time(3)[],
    ba bytea[], jba jsonb[], iva interval[], nua numeric[], grid int[], round numeric(5), dr daterange, vb varbit, tv tsvector);
create table large (id int primary key, note text, ia int[], la bigint[], ta text[], ua uuid[], fa float8[], jb jsonb, n numeric);
alter table large alter ia set storage external, alter la set storage external, alter ta set storage external,
    alter ua set storage external, alter fa set storage external, alter jb set storage external, alter n set storage external;

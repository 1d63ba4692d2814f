create table Kinds (
  id int primary key,
  ti tinyint, tu tinyint unsigned, flag tinyint(1), si smallint, su smallint unsigned, mi mediumint, mu mediumint unsigned,
  i int, iu int unsigned, bi bigint, bu bigint unsigned,
  price decimal(12,2), wide decimal(65,30), f float, d double,
  b1 bit(1), b12 bit(12), b64 bit(64),
  c char(5), camelCase varchar(40), body text, latin varchar(10) character set latin1,
  bin binary(4), vb varbinary(10), bl blob,
  mood enum('sad','ok','it''s, fine'), tags set('a','b','c'),
  day date, t0 time, t6 time(6), dt0 datetime, dt3 datetime(3), dt6 datetime(6), ts timestamp(6) null, y year,
  doc json, place point,
  twice bigint as (i * 2) virtual, thrice bigint as (i * 3) stored
) default charset = utf8mb4;
create table pairs (a int, b varchar(10), note varchar(20), primary key (a, b)) default charset = utf8mb4;
create table bag (n int, word varchar(10)) default charset = utf8mb4;
create table odd (id int primary key, zero_day date, zero_dt datetime, zero_ts timestamp null, half_day date, span time);

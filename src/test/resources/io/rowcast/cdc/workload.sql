-- One transaction a line. After a change, capture the Debezium files again: see DebeziumCapture.
insert into numbers values (1, -32768, 9223372036854775807, 12345678901234567890.11, 12.50, 0.1, 0.1, true), (2, 32767, -9223372036854775808, -0.000001, -999999.99, 3.4e38, 5e-324, false), (3, null, null, null, null, null, null, null)
insert into numbers (id, n, price, f4, f8) values (4, 100, 0, 'NaN', '-Infinity'), (5, 'NaN', 1, 'Infinity', '-0')
update numbers set f8 = 'NaN', i2 = 5 where id = 1; update numbers set i8 = 1 where id = 3
insert into texts values (1, e'a"\\\n\té😀', 'null', 'a', '80000000-0000-0000-0000-000000000001', 'happy', '\x01ff', '{ "a" : 1.0 }', '{"b": 2, "a": [1.50]}', '10.0.0.1'), (2, '', '', '', null, null, '', 'null', 'null', '::1/64')
update texts set t = null, m = 'sad' where id = 1; delete from texts where id = 2
insert into times values (1, '2024-02-29', '23:59:59.999999', '12:00:00.5', '2024-02-29 12:00:00.123456', '1969-12-31 23:59:59.5', '2024-11-03 05:30:00.000001+02', '1 year 2 mons 3 days 04:05:06.7')
insert into times values (2, 'infinity', '24:00', '00:00', 'infinity', 'infinity', 'infinity', '-1 day +02:00'), (3, '-infinity', null, '24:00', '-infinity', '-infinity', '-infinity', '-00:00:00.000001')
insert into times values (4, '0044-03-15 BC', null, null, '0044-03-15 12:00 BC', '1500-01-01', '0044-03-15 12:00+00 BC', null), (5, '12345-01-01', null, null, '12345-01-01', null, '12345-01-01 00:00+00', '0')
insert into arrays values (1, '{1,NULL,3}', '{"a b",NULL,"NULL",""}', '{1.50,-2}', '{2024-02-29}', '{"2024-02-29 12:00:00.123456"}', '{sad,ok}', '{80000000-0000-0000-0000-000000000001}', '{0.1,NaN}'), (2, '{}', '{}', '{}', null, null, null, null, null)
insert into rare values (1, '2024-02-29 12:00:01', '2024-02-29 12:00:00.123', '{"2024-02-29 12:00:00.123"}', '{"2024-02-29 12:00+02"}', '{12:00:00.123456}', '{12:00:00.123}', '{"\\x01"}', '{"{}"}', '{"1 day"}', '{1.5}', '{{1,2},{3,4}}', 100, '[2024-01-01,2024-02-01)', '0101', 'a b')
insert into large values (1, 'a', array_fill(1, '{600}'), array_fill(1, '{300}'), array_fill('a'::text, '{300}'), array_fill(md5('')::uuid, '{150}'), array_fill(0.5, '{300}'), to_jsonb(repeat('j', 2100)), repeat('9', 4200)::numeric)
update large set note = 'b'
insert into bag values (1, 'x'), (1, 'x'), (2, null), (null, null)
delete from bag where ctid = (select min(ctid) from bag where a = 1); update bag set b = 'y' where a = 2; delete from bag where a is null
insert into keyed values (1, 5, 'one', repeat('x', 2100), decode(repeat('ab', 2100), 'hex')), (2, 6, null, null, null); insert into whole values (1, null, repeat('y', 2100))
update keyed set note = 'changed' where id = 1; update whole set note = 'changed'
update keyed set id = 3 where id = 2
delete from keyed where id = 3
create table other (a int); insert into other values (1); select pg_logical_emit_message(true, 'test', 'inside')
select pg_logical_emit_message(false, 'test', 'outside'); insert into events values (1, 'a'), (2, 'b'), (11, 'c')
update events set id = 12 where id = 2
truncate events, bag; insert into bag values (9, 'z')
insert into events values (13, 'last')

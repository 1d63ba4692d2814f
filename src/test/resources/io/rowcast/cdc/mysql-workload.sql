insert into Kinds (id) values (1)
insert into Kinds values (2, -128, 255, 2, -32768, 65535, -8388608, 16777215, -2147483648, 4294967295, -9223372036854775808, 18446744073709551615, -12.50, 12345678901234567890123456789012345.123456789012345678901234567891, 1.1234567, 0.1e0 + 0.2e0, 1, b'101000000011', 0xFF00000000000001, 'ab ', 'Ünï😀 "q" \\ ', 'two\nlines', 'é€', 0x0100, 0x00FF00, 0xDEADBEEF, 'it''s, fine', 'c,a', '2024-02-29', '23:59:59', '00:00:00.000001', '2025-03-09 02:30:00', '1969-12-31 23:59:59.999', '9999-12-31 23:59:59.999999', '2024-10-27 00:30:00.123456', 2155, '{"b": [1, 2.5, "x\\n", null, true], "aa": {"é": 1e30}, "a": 9007199254740993}', point(1, 2), default, default)
insert into Kinds values (3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1e300, 0, 0, 0, '', '', '', '', '', '', '', 'sad', '', '1900-01-01', '00:00:00', '12:00:00', '1970-01-01', '2000-01-01', '1900-01-01', '1970-01-01 00:00:01', 1901, '"text"', null, default, default)
update Kinds set i = 7, camelCase = 'was null', price = 1000 where id = 1; update Kinds set price = null, mood = 'ok', tags = 'b', doc = '[]' where id = 2
update Kinds set id = 4 where id = 3
insert into pairs values (1, 'a', 'x'), (1, 'b', null), (2, 'a', 'y'); insert into bag values (1, 'one'), (1, 'one'), (null, null); update pairs set note = 'z' where a = 1
update pairs set b = 'c' where a = 2; delete from bag where n = 1 limit 1; update bag set n = 5 where n is null
replace into pairs values (1, 'A', 'replaced')
insert into odd values (1, '0000-00-00', '0000-00-00 00:00:00', '0000-00-00 00:00:00', null, null)
insert into odd values (2, null, null, null, '2024-00-00', '-100:00:00')
delete from Kinds where id = 2; delete from odd

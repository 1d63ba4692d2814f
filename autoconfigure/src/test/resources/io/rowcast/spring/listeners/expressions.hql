upper(s.title)
lower(s.title)
length(s.title)
character_length(s.title)
octet_length(s.title)
bit_length(s.title)
concat(s.title, '-', s.quoted)
s.title || s.amount
substring(s.title, 2)
substring(s.title from 2 for 3)
trim(s.title)
trim(leading 'z' from s.title)
trim(trailing from s.title)
locate('b', s.title)
locate('b', s.title, 2)
position('b' in s.title)
replace(s.title, 'b', 'xx')
left(s.title, 2)
right(s.title, 2)
pad(s.title with 9 leading '*')
pad(s.title with 9 trailing)
overlay(s.title placing 'x' from 1 for 2)
repeat(s.title, 2)
ascii(s.title)
chr(s.tiny + 64)
str(s.amount)
s.amount + s.big
s.amount - s.small * 2
-s.amount
s.amount / 4
s.amount % 4
s.price / 3
s.price * s.weight
s.ratio * s.ratio
abs(s.amount)
sign(s.price)
mod(s.amount, 3)
floor(s.price)
ceiling(s.weight)
round(s.price, 1)
round(s.weight)
round(s.weight / 3, 2)
round(s.ratio, 1)
round(s.amount, 1)
trunc(s.price, 1)
trunc(s.weight / 3, 2)
power(s.price, 2)
sqrt(s.weight)
greatest(s.amount, 10)
least(s.price, 30)
bitand(s.amount, 3)
s.amount > 7
case when s.amount > 7 then 'many' when s.amount < 0 then 'debt' else 'few' end
case s.named when RED then 1 when GREEN then 2 end
case when s.active then s.ordinal else s.ordinal end
coalesce(s.title, s.quoted, 'none')
coalesce(s.cost, s.cost)
ifnull(s.amount, 0)
nullif(s.amount, 7)
cast(s.amount as String)
cast(s.price as String)
cast(s.price as Integer)
cast(s.amount as Long)
cast(s.amount as Double)
cast(s.weight as Float)
cast(s.weight as BigDecimal(10, 1))
cast(s.active as Integer)
cast(s.active as String)
cast(s.amount as Boolean)
cast(s.approved as Boolean)
cast(s.token as String)
cast(s.named as String)
cast(s.dueOn as String)
cast(s.seenAt as LocalDate)
cast(s.seenAt as LocalTime)
cast(s.dueOn as LocalDateTime)
cast(s.placedAt as LocalDateTime)
ordinal(s.named)
string(s.ordinal)
year(s.dueOn)
month(s.seenAt)
day(s.placedAt)
hour(s.seenAt)
minute(s.opensAt)
second(s.seenAt)
extract(quarter from s.dueOn)
extract(week from s.dueOn)
extract(day of week from s.dueOn)
extract(day of year from s.dueOn)
extract(week of month from s.dueOn)
extract(nanosecond from s.seenAt)
extract(epoch from s.placedAt)
extract(date from s.seenAt)
extract(time from s.seenAt)
trunc(s.seenAt, month)
trunc(s.placedAt, day)
s.dueOn + 3 day
s.dueOn - 1 month
s.seenAt + 1 year - 2 week
s.seenAt + s.amount hour
s.placedAt + 90 minute
s.placedAt + s.pause
s.seenAt - s.pause
s.opensAt + 30 second
2 * s.lasts
s.lasts by minute
s.pause by hour
s.seenAt - datetime 2025-01-01 00:00:00
(s.seenAt - datetime 2025-01-01 00:00:00) by day
(s.placedAt - s.offsetAt) by second
(s.dueOn - date 2025-01-01) by day
timestampadd(month, 2, s.seenAt)
timestampdiff(hour, s.seenAt, datetime 2025-01-01 00:00:00)
timestampdiff(month, s.dueOn, date 2025-01-01)
array_length(s.tags)
array_contains(s.scores, 1)
array_get(s.scores, 1)

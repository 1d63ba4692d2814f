select count(*), count(s), count(s.title), count(1) from Sample s
select sum(s.tiny), sum(s.small), sum(s.amount), sum(s.big), sum(s.huge), sum(s.price), sum(s.weight) from Sample s
select sum(s.ratio) from Sample s where s.id = 1
select avg(s.small), avg(s.amount), avg(s.big), avg(s.huge), avg(s.price), avg(s.weight), avg(s.ratio) from Sample s
select var_pop(s.amount), var_samp(s.amount), stddev_pop(s.price), stddev_samp(s.weight) from Sample s
select variance(s.amount), stddev(s.amount) from Sample s
select sum(s.amount * s.price), sum(s.amount) / count(*), round(avg(s.price), 1), sum(s.amount) * 1.5 from Sample s
select sum(s.doubled), sum(s.centimetres), sum(s.address.position.north), sum(length(s.title)) from Sample s
select sum(s.lasts) from Sample s
select coalesce(sum(s.amount), 0), cast(sum(s.price) as Integer), case when count(*) > 2 then 'many' else 'few' end from Sample s
select count(*) filter (where s.named = RED), sum(s.price) filter (where s.active), avg(s.amount) filter (where s.id > 100) from Sample s
select s.named, s.ordinal, count(*) from Sample s group by s.named, s.ordinal
select s.nativeEnum, sum(s.amount) from Sample s group by s.nativeEnum
select s.cost, s.approved, count(*) from Sample s group by s.cost, s.approved
select s.initial, s.token, s.active, s.vintage, s.quoted, count(*) from Sample s group by s.initial, s.token, s.active, s.vintage, s.quoted
select s.address.city, sum(s.price) from Sample s group by s.address.city having sum(s.price) > 10
select sum(s.amount) from Sample s group by s.named
select s.named from Sample s group by s.named
select s.doubled, count(*) from Sample s group by s.doubled
select d, count(*) from Draft d group by d
select upper(s.address.city), mod(s.amount, 2), count(*) from Sample s group by upper(s.address.city), mod(s.amount, 2)
select trunc(s.seenAt, hour), sum(s.amount) from Sample s group by trunc(s.seenAt, hour)
select trunc(s.placedAt, day), sum(s.amount) from Sample s group by trunc(s.placedAt, day)
select trunc(s.offsetAt, minute), count(*) from Sample s group by trunc(s.offsetAt, minute)
select trunc(s.dueOn, month), count(*) from Sample s group by trunc(s.dueOn, month)
select year(s.seenAt), month(s.dueOn), count(*) from Sample s group by year(s.seenAt), month(s.dueOn)
select cast(s.seenAt as LocalDate), count(*) from Sample s group by cast(s.seenAt as LocalDate)
select p.customer.id, count(p), sum(p.grandTotal) from Purchase p group by p.customer.id
select id(p.customer), count(p.customer) from Purchase p group by id(p.customer)
select p.status, avg(p.grandTotal) from Purchase p where p.status <> SENT group by p.status having p.status in (NEW, PAID)
select type(a), count(*) from Animal a group by type(a)
select count(d), sum(d.tricks) from Dog d
select count(*) from Draft
select count(*) from Note

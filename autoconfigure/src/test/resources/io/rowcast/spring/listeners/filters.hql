s.active
not s.active or s.title is null
s.named in (RED, BLUE)
s.ordinal <> GREEN
s.nativeEnum < RED
s.approved = true
s.amount not between 0 and 10
s.title like '%\_%' escape '\'
s.title ilike 'ZE%'
s.title is distinct from ''
s.address is null
s.address.position is not null
(s.amount, s.tiny) = (7, 1)
(s.amount, s.tiny) in ((7, 1), (28, 4))
s.size.width > 1
s.size.unit = 'cm'
s.centimetres = 3
s.dueOn > date 2025-01-01
s.seenAt < datetime 2025-01-01 00:00:00
s.opensAt > time 12:00:00
s.offsetAt > offset datetime 2025-01-01 00:00:00+01:00
s.lasts > 1 hour
s.seenAt + 1 day > datetime 2025-01-01 00:00:00
s.seenAt - datetime 2025-01-01 00:00:00 > 2 day
s.price > 19.95bd and s.weight < 1e3 and s.big > 1L
't2' in s.tags

from Sample
select s.address from Sample s
select s.size from Sample s
select s.cost from Sample s
select new io.rowcast.spring.listeners.HibernateCases$Pair(s.address.position, s) from Sample s where s.active
select new io.rowcast.spring.listeners.HibernateCases$Pair(s.ordinal, new io.rowcast.spring.listeners.HibernateCases$Pair(s.ordinal, s.doubled)) from Sample s
from Animal
from Dog
from Cat
from Animal a where type(a) = Puppy
from Animal a where treat(a as Dog).tricks > 1
select type(a) from Animal a
from Seat s where s.free
select s.id from Seat s where s.id.hall = 'east'
select new io.rowcast.spring.listeners.HibernateCases$Pair(t.holder.id, t.title) from Ticket t where t.serial = 2
from Draft
from Note
from Poster

insert into parcel (address, status, weight, fragile) values ('seeded', 'OPEN', 1, false);

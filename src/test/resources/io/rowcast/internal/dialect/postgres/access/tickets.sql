create role ddl_owner;
create role ddl_staff nologin;
create user ddl_ann with password 'secret' connection limit -1 valid until '2100-01-01' in role ddl_staff;
create role "Ddl Bob" noinherit;
create role ddl_auditor bypassrls;
do $$ begin create role ddl_guest; exception when duplicate_object then null; end $$;
do $$
begin
    if not exists (select 1 from pg_roles where rolname = 'ddl_lead') then
        create role ddl_lead login;
    end if;
end $$;
grant ddl_staff to "Ddl Bob", ddl_auditor;
grant ddl_ann to ddl_lead with admin option;
alter role ddl_ann set app.tenant = '2';

create schema auth;
create schema hr authorization ddl_owner;
grant usage on schema auth to public;
grant create on schema public to ddl_owner;
create type stage as enum ('open', 'closed');

create table tickets (id serial primary key, owner text, tenant int, team int, stage stage);
create table members (id int primary key, team int, who text);
create table notes (id int primary key, body text, secret text);
create table hr.pay (id int primary key, who text, amount int);
create table events (id int primary key, who text) partition by hash (id);
create table events_0 partition of events for values with (modulus 1, remainder 0);
create view open_tickets as select id from tickets where stage = 'open';
create materialized view counted as select count(*)::int as id from tickets;

create function auth.uid() returns varchar(20) language sql stable as $$ select current_setting('app.user', true) $$;
create function tenant() returns integer stable return nullif(current_setting('app.tenant', true), '')::int;
create function first_stage() returns stage language sql begin atomic select 'open'::stage; end;
create function on_team(wanted int, inout ok boolean default true) language plpgsql security definer set search_path = public
    as $$ begin ok := exists (select from members where team = wanted); end $$;

insert into tickets (owner, tenant, team, stage)
select (array['ann', 'bob', 'ddl_ann'])[i % 3 + 1], i % 2, i % 5, (array['open', 'closed'])[i / 7 % 2 + 1]::stage
from generate_series(1, 60) i;
insert into members values (1, 1, 'ann'), (2, 2, 'bob'), (3, 4, 'ann');
insert into hr.pay values (1, 'ann', 10), (2, 'bob', 20);

alter table tickets owner to ddl_owner, enable row level security;
alter table only members enable row level security;
alter table hr.pay owner to ddl_owner;
alter table hr.pay enable row level security, force row level security;
alter table events enable row level security;
alter view open_tickets owner to ddl_staff;

grant select, insert on tickets, members, open_tickets to ddl_staff;
grant all privileges on table events, events_0, counted to public;
grant usage, select on sequence tickets_id_seq to ddl_staff;
grant select (id, body), update (secret) on notes to ddl_ann;
grant select on notes to ddl_lead with grant option;
grant select on hr.pay to ddl_staff;
set role ddl_lead;
grant select on notes to ddl_guest;
reset role;

create policy own on tickets using (owner = auth.uid()) with check (tenant = 1);
create policy "By team" on tickets for select to ddl_staff
    using (team in (select team from members where who = auth.uid()) and stage = first_stage()); -- a comment
create policy same_tenant on tickets as restrictive for all to ddl_ann, "Ddl Bob" using (tenant = tenant());
create policy writes on tickets for update using (true);
create policy adds on tickets with check (true);
create policy mine on members using (who = auth.uid());
create policy paid on hr.pay to ddl_owner using (who = (select auth.uid()) or on_team(id));
alter default privileges for role ddl_owner in schema hr grant select on tables to ddl_auditor;

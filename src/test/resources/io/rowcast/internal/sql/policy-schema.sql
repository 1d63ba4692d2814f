create schema auth;
create schema other;
create type stage as enum ('draft', 'live');
create domain id as uuid check (value is not null);
create collation folded (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
create table docs (
    id int primary key, owner text, editor varchar(40), code char(8), author uuid, tenant bigint, project int, team text,
    open boolean, stage stage, tags text[], meta jsonb, "user" text, login name, email text collate folded);
create table members (id int primary key, project int, person text, team varchar(20), active boolean, stage stage,
    email text collate folded);
create table projects (id int primary key, tenant bigint, lead uuid, archived boolean);
create table admins (person text primary key);
create table other.docs (id int primary key, owner text);
create view all_members as select * from members;

insert into docs
select i,
       (array['ann', 'bob', 'policy_ann', 'policy_bob', '', null, 'Ann'])[i % 7 + 1],
       (array['ann', 'policy_ann', null, 'bob', 'policy_bob'])[i % 5 + 1],
       (array['ann', 'red', null])[i % 3 + 1],
       (array['00000000-0000-0000-0000-00000000000a', '00000000-0000-0000-0000-00000000000b', null])[i / 2 % 3 + 1]::uuid,
       nullif(i % 4, 0),
       nullif(i / 3 % 6, 0),
       (array['red', 'blue', 'green', '', null])[i / 7 % 5 + 1],
       (array[true, false, false, null])[i / 5 % 4 + 1],
       (array['draft', 'live', null])[i / 4 % 3 + 1]::stage,
       (array['{red}', '{blue,ann}', '{}', '{NULL,policy_bob}', null])[i / 2 % 5 + 1]::text[],
       (array['{"ann": 1}', '{"bob": 1, "policy_ann": 2}', '{"by": "ann"}', null])[i / 3 % 4 + 1]::jsonb,
       (array['ann', 'policy_bob'])[i % 2 + 1],
       'policy_ann',
       'ANN'
from generate_series(1, 210) i;
insert into members values
    (1, 1, 'ann', 'red', true, 'live'), (2, 1, 'ann', 'blue', false, 'live'), (3, 2, 'ann', null, true, null),
    (4, null, 'ann', 'red', true, null), (5, 3, 'bob', 'green', null, 'draft'), (6, 4, null, 'blue', true, 'draft'),
    (7, 5, 'policy_bob', 'red', true, 'live');
insert into projects values
    (1, 1, '00000000-0000-0000-0000-00000000000a', false), (2, 2, null, true), (3, 1, null, false),
    (4, null, '00000000-0000-0000-0000-00000000000b', null);
insert into admins values ('bob');
insert into other.docs values (1, 'ann'), (2, 'bob'), (3, null);

create function auth.uid() returns uuid language sql stable as $$
    select coalesce(
        nullif(current_setting('request.jwt.claim.sub', true), ''),
        (nullif(current_setting('request.jwt.claims', true), '')::jsonb ->> 'sub'))::uuid
$$;
create function auth.jwt() returns jsonb language sql stable
    as $$ select nullif(current_setting('request.jwt.claims', true), '')::jsonb as claims; $$;
create function me() returns text language sql stable as $$ select current_setting('app.user', true) -- the login
$$;
create function my_tenant() returns bigint language sql stable return (auth.jwt() ->> 'tenant')::int;
create function my_teams() returns text[] language sql stable
    as $$ select string_to_array(current_setting('app.teams', true), ',') $$;
create function my_role() returns name language sql stable as $$ select current_user $$;
create function is_bob() returns boolean language sql stable as $$ select me() = 'bob' $$;
create function first_team() returns text language sql stable as $$ select unnest(my_teams()) $$;
create function is_admin() returns boolean language sql stable
    as $$ select exists (select from admins where person = me()) $$;
create function my_project() returns int language sql stable as $$ select project from members where person = me() $$;
create function one() returns int language sql stable as $$ select max(1) $$;
create function definer() returns text language sql stable security definer as $$ select current_user::text $$;
create function scripted() returns text language plpgsql as $$ begin return 'ann'; end $$;
create function lower(varchar) returns text language sql as $$ select 'ann' $$;
create function today() returns date language sql as $$ select current_date $$;
create function endless() returns text language sql as $$ select 'ann' $$;
create or replace function endless() returns text language sql as $$ select endless() $$;

do $$ begin create role policy_ann; exception when duplicate_object then null; end $$;
do $$ begin create role policy_bob; exception when duplicate_object then null; end $$;
grant usage on schema auth, other to public;
grant select on all tables in schema public, other to public;
alter table docs enable row level security;

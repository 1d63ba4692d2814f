create role oracle_staff;
create role oracle_ann in role oracle_staff;
create role oracle_bob noinherit in role oracle_staff;
create role oracle_app;
create role oracle_keeper;

-- Each version of a row has a mark of its own.
create sequence marks;
create function next_mark() returns text language sql as $$ select 'MARK' || nextval('marks') || 'X' $$;

create table docs (
    id int primary key, owner text, team text, project int, open bool, n int, at timestamp,
    mark text collate "C" default next_mark());
create table projects (id int primary key, lead text, open bool, mark text collate "C" default next_mark());
create table members (id int primary key, person text, project int, active bool, mark text collate "C" default next_mark());

alter table docs owner to oracle_keeper, enable row level security;
alter table projects owner to oracle_keeper, enable row level security;
alter table members owner to oracle_keeper, enable row level security;
grant select on docs, projects, members to public;

create function me() returns text language sql stable as $$ select current_setting('app.user', true) $$;
create function my_teams() returns text[] language sql stable
    as $$ select string_to_array(current_setting('app.teams', true), ',') $$;
create function scripted() returns text language plpgsql stable as $$ begin return me(); end $$;

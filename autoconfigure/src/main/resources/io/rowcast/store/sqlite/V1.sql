-- Version 1 of Rowcast's store. SQLite has no schemas, so rowcast_store stands for main.

create table rowcast_store.rowcast_version (
    version integer primary key
);

create table rowcast_store.rowcast_source (
    source text primary key,
    shards integer not null,
    key_secret blob not null,
    epoch integer not null,
    checksum integer not null
);

create table rowcast_store.rowcast_shard (
    source text not null,
    shard integer not null,
    revision integer not null,
    epoch integer not null,
    source_position text,
    source_identity text,
    last_delta integer not null,
    checksum integer not null,
    primary key (source, shard)
);

create table rowcast_store.rowcast_chunk (
    source text not null,
    shard integer not null,
    first_delta integer not null,
    last_delta integer not null,
    part integer not null,
    plain_bytes integer not null,
    payload blob not null,
    primary key (source, shard, first_delta, last_delta, part)
);

create table rowcast_store.rowcast_segment (
    source text not null,
    subscription integer not null,
    first_sequence integer not null,
    last_sequence integer not null,
    plain_bytes integer not null,
    payload blob not null,
    primary key (source, subscription, last_sequence)
);

create table rowcast_store.rowcast_cursor (
    source text not null,
    subscription integer not null,
    next_sequence integer not null,
    next_index integer not null,
    claimant integer not null default 0,
    primary key (source, subscription)
);

create table rowcast_store.rowcast_parked (
    source text not null,
    subscription integer not null,
    batch_sequence integer not null,
    change_index integer not null,
    row_key text not null,
    failure text,
    parked_at timestamp not null,
    plain_bytes integer not null,
    payload blob not null,
    primary key (source, subscription, batch_sequence, change_index)
);

create table rowcast_store.rowcast_relay (
    source text not null,
    start_byte integer not null,
    end_byte integer not null,
    opening boolean not null,
    payload blob not null,
    primary key (source, start_byte)
);

create table rowcast_store.rowcast_reader (
    source text not null,
    reader integer not null,
    request integer not null,
    wants_rows boolean not null,
    outline blob not null,
    read_to integer not null,
    beats integer not null,
    primary key (source, reader)
);

create table rowcast_store.rowcast_removal (
    source text not null,
    subscription integer not null,
    primary key (source, subscription)
);

create table rowcast_store.rowcast_instance (
    source text not null,
    instance integer not null,
    beat integer not null,
    duties text not null,
    primary key (source, instance)
);

create table rowcast_store.rowcast_message (
    source text not null,
    addressee integer not null,
    sender integer not null,
    serial integer not null,
    payload blob not null,
    primary key (source, addressee, sender, serial)
);

insert into rowcast_store.rowcast_version values (1);

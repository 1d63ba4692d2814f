-- Version 1 of Rowcast's store. H2 commits each statement, so the script can be run again after a crash.

create table if not exists rowcast_store.rowcast_version (
    version integer primary key
);

create table if not exists rowcast_store.rowcast_source (
    source varchar(63) primary key,
    shards integer not null,
    key_secret varbinary not null,
    epoch bigint not null,
    checksum bigint not null
);

create table if not exists rowcast_store.rowcast_shard (
    source varchar(63) not null,
    shard integer not null,
    revision bigint not null,
    epoch bigint not null,
    source_position varchar,
    source_identity varchar,
    last_delta bigint not null,
    checksum bigint not null,
    primary key (source, shard)
);

create table if not exists rowcast_store.rowcast_chunk (
    source varchar(63) not null,
    shard integer not null,
    first_delta bigint not null,
    last_delta bigint not null,
    part integer not null,
    plain_bytes integer not null,
    payload varbinary not null,
    primary key (source, shard, first_delta, last_delta, part)
);

create table if not exists rowcast_store.rowcast_segment (
    source varchar(63) not null,
    subscription bigint not null,
    first_sequence bigint not null,
    last_sequence bigint not null,
    plain_bytes integer not null,
    payload varbinary not null,
    primary key (source, subscription, last_sequence)
);

create table if not exists rowcast_store.rowcast_cursor (
    source varchar(63) not null,
    subscription bigint not null,
    next_sequence bigint not null,
    next_index integer not null,
    claimant bigint not null default 0,
    primary key (source, subscription)
);

create table if not exists rowcast_store.rowcast_parked (
    source varchar(63) not null,
    subscription bigint not null,
    batch_sequence bigint not null,
    change_index integer not null,
    row_key varchar not null,
    failure varchar,
    parked_at timestamp with time zone not null,
    plain_bytes integer not null,
    payload varbinary not null,
    primary key (source, subscription, batch_sequence, change_index)
);

create table if not exists rowcast_store.rowcast_relay (
    source varchar(63) not null,
    start_byte bigint not null,
    end_byte bigint not null,
    opening boolean not null,
    payload varbinary not null,
    primary key (source, start_byte)
);

create table if not exists rowcast_store.rowcast_reader (
    source varchar(63) not null,
    reader bigint not null,
    request bigint not null,
    wants_rows boolean not null,
    outline varbinary not null,
    read_to bigint not null,
    beats bigint not null,
    primary key (source, reader)
);

create table if not exists rowcast_store.rowcast_removal (
    source varchar(63) not null,
    subscription bigint not null,
    primary key (source, subscription)
);

create table if not exists rowcast_store.rowcast_instance (
    source varchar(63) not null,
    instance bigint not null,
    beat bigint not null,
    duties varchar not null,
    primary key (source, instance)
);

create table if not exists rowcast_store.rowcast_message (
    source varchar(63) not null,
    addressee bigint not null,
    sender bigint not null,
    serial bigint not null,
    payload varbinary not null,
    primary key (source, addressee, sender, serial)
);

insert into rowcast_store.rowcast_version values (1);

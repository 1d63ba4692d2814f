-- Version 1 of Rowcast's store. Each statement may run twice.
-- Put the name of the store's database in place of this one.

create table if not exists rowcast_store.rowcast_version (
    version integer primary key
) engine = InnoDB character set utf8mb4 collate utf8mb4_bin;

create table if not exists rowcast_store.rowcast_source (
    source varchar(63) character set ascii collate ascii_bin primary key,
    shards integer not null,
    key_secret varbinary(64) not null,
    epoch bigint not null,
    checksum bigint not null
) engine = InnoDB character set utf8mb4 collate utf8mb4_bin;

create table if not exists rowcast_store.rowcast_shard (
    source varchar(63) character set ascii collate ascii_bin not null,
    shard integer not null,
    revision bigint not null,
    epoch bigint not null,
    source_position text,
    source_identity text,
    last_delta bigint not null,
    checksum bigint not null,
    primary key (source, shard)
) engine = InnoDB character set utf8mb4 collate utf8mb4_bin;

create table if not exists rowcast_store.rowcast_chunk (
    source varchar(63) character set ascii collate ascii_bin not null,
    shard integer not null,
    first_delta bigint not null,
    last_delta bigint not null,
    part integer not null,
    plain_bytes integer not null,
    payload longblob not null,
    primary key (source, shard, first_delta, last_delta, part)
) engine = InnoDB character set utf8mb4 collate utf8mb4_bin;

create table if not exists rowcast_store.rowcast_segment (
    source varchar(63) character set ascii collate ascii_bin not null,
    subscription bigint not null,
    first_sequence bigint not null,
    last_sequence bigint not null,
    plain_bytes integer not null,
    payload longblob not null,
    primary key (source, subscription, last_sequence)
) engine = InnoDB character set utf8mb4 collate utf8mb4_bin;

create table if not exists rowcast_store.rowcast_cursor (
    source varchar(63) character set ascii collate ascii_bin not null,
    subscription bigint not null,
    next_sequence bigint not null,
    next_index integer not null,
    claimant bigint not null default 0,
    moved_by bigint not null default 0,
    primary key (source, subscription)
) engine = InnoDB character set utf8mb4 collate utf8mb4_bin;

create table if not exists rowcast_store.rowcast_parked (
    source varchar(63) character set ascii collate ascii_bin not null,
    subscription bigint not null,
    batch_sequence bigint not null,
    change_index integer not null,
    row_key longtext not null,
    failure longtext,
    parked_at datetime(6) not null,
    plain_bytes integer not null,
    payload longblob not null,
    primary key (source, subscription, batch_sequence, change_index)
) engine = InnoDB character set utf8mb4 collate utf8mb4_bin;

create table if not exists rowcast_store.rowcast_relay (
    source varchar(63) character set ascii collate ascii_bin not null,
    start_byte bigint not null,
    end_byte bigint not null,
    opening boolean not null,
    payload longblob not null,
    primary key (source, start_byte)
) engine = InnoDB character set utf8mb4 collate utf8mb4_bin;

create table if not exists rowcast_store.rowcast_reader (
    source varchar(63) character set ascii collate ascii_bin not null,
    reader bigint not null,
    request bigint not null,
    wants_rows boolean not null,
    outline longblob not null,
    read_to bigint not null,
    beats bigint not null,
    primary key (source, reader)
) engine = InnoDB character set utf8mb4 collate utf8mb4_bin;

create table if not exists rowcast_store.rowcast_removal (
    source varchar(63) character set ascii collate ascii_bin not null,
    subscription bigint not null,
    primary key (source, subscription)
) engine = InnoDB character set utf8mb4 collate utf8mb4_bin;

create table if not exists rowcast_store.rowcast_instance (
    source varchar(63) character set ascii collate ascii_bin not null,
    instance bigint not null,
    beat bigint not null,
    duties text not null,
    primary key (source, instance)
) engine = InnoDB character set utf8mb4 collate utf8mb4_bin;

create table if not exists rowcast_store.rowcast_message (
    source varchar(63) character set ascii collate ascii_bin not null,
    addressee bigint not null,
    sender bigint not null,
    serial bigint not null,
    payload longblob not null,
    primary key (source, addressee, sender, serial)
) engine = InnoDB character set utf8mb4 collate utf8mb4_bin;

insert ignore into rowcast_store.rowcast_version values (1);

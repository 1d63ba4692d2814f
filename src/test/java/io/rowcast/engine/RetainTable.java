package io.rowcast.engine;

import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Tables with the same columns, which differ in their keys, their sizes and the widths of their integers. */
enum RetainTable {
    /** It has many more rows than a top-N keeps at hand. */
    ITEM(240, "id bigint primary key, ref int"),
    OWNER(12, "id int primary key, ref smallint"),
    PART(10, "id smallint, ref bigint, primary key (id, k)"),
    SEAT(12, "id int primary key deferrable initially deferred, ref int"),
    TAG(6, "id int, ref int");

    /** Those whose old rows the log can give by their keys alone. */
    static final Set<RetainTable> IDENTIFIED = Set.of(ITEM, OWNER, PART);

    final int ids;
    private final String keys;

    RetainTable(int ids, String keys) {
        this.ids = ids;
        this.keys = keys;
    }

    static String ddl(Set<RetainTable> partial) {
        return "create type level as enum ('low', 'high'); alter type level add value 'mid' before 'high';"
                + "create table beat (id int primary key); insert into beat values (1);"
                + Arrays.stream(values())
                        .map(table -> """
                        create table %1$s (%2$s, k smallint not null, n int, word text collate "C", level level,
                            price numeric(8, 2), at timestamptz, loose numeric, ratio float8, span interval,
                            divisor int, body text collate "C");
                        alter table %1$s alter body set storage external, replica identity %3$s;
                        """.formatted(table, table.keys, partial.contains(table) ? "default" : "full"))
                        .collect(Collectors.joining());
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

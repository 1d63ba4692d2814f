package io.rowcast.benchmarks.streams;

import java.util.Locale;

/** The server's named queries. Each takes one number, {@code :n}. */
enum StreamQuery {
    CUSTOMER("MATCH", "select id, status, total, written from orders where customer = :n"),
    REGION("MATCH", "select id, total, written from orders where region = :n and status = 'OPEN'"),
    RANKING(
            "REREAD",
            "select id, total, rank() over (order by total desc) from orders where region = :n"
                    + " order by total desc, id limit 10"),
    /** Larger than a connection's buffers, for clients that stall. */
    ARCHIVE("MATCH", "select * from archive where id >= :n");

    private static final int SHARED_REGIONS = 50;

    private final String tier;
    private final String sql;

    StreamQuery(String tier, String sql) {
        this.tier = tier;
        this.sql = sql;
    }

    /** Of every ten streams, seven have a query of their own, two share a MATCH and one shares a REREAD. */
    static Bound ofStream(int index) {
        int group = index / 10;
        int place = index % 10;
        if (place < 7) {
            return new Bound(CUSTOMER, group * 7 + place);
        }
        return new Bound(place < 9 ? REGION : RANKING, group % SHARED_REGIONS);
    }

    String tier() {
        return tier;
    }

    String sql() {
        return sql;
    }

    String route() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** A query with its parameter. */
    record Bound(StreamQuery query, int n) {

        String path() {
            return "/rowcast/live/" + query.route() + "?n=" + n;
        }

        String sql() {
            return query.sql.replace(":n", Integer.toString(n));
        }
    }
}

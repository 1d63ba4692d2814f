package io.rowcast.internal.dialect.mysql.catalog;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.common.TextRows;
import io.rowcast.internal.error.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A session's {@code time_zone}, and Java's zone for it. */
public final class SessionZone {

    private static final String NAME = "time_zone";
    private static final String ID = "zone";

    /** In seconds, from 1996, since when zones have changed little, up to now. */
    private static final String OFFSETS = """
            with d(n) as (select 0 union all select 1 union all select 2 union all select 3 union all select 4
                          union all select 5 union all select 6 union all select 7),
                 t(s) as (select 820497600 + 86400 * (a.n + 8 * b.n + 64 * c.n + 512 * e.n + 4096 * f.n)
                          from d a, d b, d c, d e, d f)
            select s, timestampdiff(second, '1970-01-01 00:00:00', from_unixtime(s)) - s from t
            where s <= unix_timestamp() order by s desc
            """;

    private SessionZone() {}

    /** What to set for the schema's zone. A server knows no names until its zone tables are loaded. */
    public static String name(DatabaseSchema schema) {
        ZoneId zone = schema.timeZone();
        String asRead = schema.settings().get(NAME);
        if (asRead != null && zone.getId().equals(schema.settings().get(ID))) {
            return asRead;
        }
        return zone.normalized() instanceof ZoneOffset offset ? offset.getId().replace("Z", "+00:00") : zone.getId();
    }

    static Map<String, String> settings(String name, ZoneId zone) {
        return Map.of(NAME, name, ID, zone.getId());
    }

    /** The server tells only an abbreviation of its machine's zone, so that is found by its offset on each day. */
    static ZoneId find(Connection connection, String name, String ofSystem) throws SQLException {
        if (name.equals("SYSTEM") && ofSystem.equals("UTC")) {
            return ZoneOffset.UTC;
        }
        if (name.matches("[-+]\\d\\d:\\d\\d") || ZoneId.getAvailableZoneIds().contains(name)) {
            return ZoneId.of(name);
        }
        List<List<String>> offsets = TextRows.of(connection, OFFSETS);
        Stream<ZoneId> candidates = Stream.concat(
                Stream.of(
                        ZoneOffset.ofTotalSeconds(
                                Integer.parseInt(offsets.get(0).get(1))),
                        ZoneId.systemDefault()),
                ZoneId.getAvailableZoneIds().stream().sorted().map(ZoneId::of));
        return candidates
                .filter(zone -> offsets.stream().allMatch(day -> has(zone, day)))
                .findFirst()
                .orElseThrow(() ->
                        ErrorCode.UNSUPPORTED_DATABASE.exception("Java has no time zone like the session's, which is "
                                + name + ". Set time_zone on Rowcast's connections, as to +00:00"));
    }

    private static boolean has(ZoneId zone, List<String> day) {
        Instant instant = Instant.ofEpochSecond(Long.parseLong(day.get(0)));
        return zone.getRules().getOffset(instant).getTotalSeconds() == Integer.parseInt(day.get(1));
    }
}

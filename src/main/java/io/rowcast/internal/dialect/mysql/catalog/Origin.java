package io.rowcast.internal.dialect.mysql.catalog;

import io.rowcast.internal.dialect.mysql.value.Server;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The server that tables are from.
 *
 * @param logsCascades whether its binary log has the changes that foreign keys make
 * @param live whether it will be read, and not only its DDL
 */
record Origin(Server server, int major, int minor, boolean logsCascades, boolean live) {

    private static final Pattern DUMPED_FROM =
            Pattern.compile("(?m)^-- Server version:?\\s++(\\d{1,3})\\.(\\d{1,3})(.*+)");

    /** By the head of a dump. Without one it is MySQL 8. */
    static Origin ofDdl(String ddl) {
        Matcher version = DUMPED_FROM.matcher(ddl);
        if (!version.find()) {
            return new Origin(Server.of(false, "", 4, false), 8, 0, false, false);
        }
        boolean mariaDb = version.group(3).contains("MariaDB");
        int major = Integer.parseInt(version.group(1));
        int minor = Integer.parseInt(version.group(2));
        int mySql = mariaDb ? 0 : major * 1000 + minor;
        return new Origin(Server.of(mariaDb, "", 4, mySql >= 9003), major, minor, mySql >= 9006, false);
    }

    String utf8mb4Collation() {
        if (server.mariaDb() && major * 1000 + minor >= 11_005) {
            return "utf8mb4_uca1400_ai_ci";
        }
        return server.mariaDb() || major < 8 ? "utf8mb4_general_ci" : "utf8mb4_0900_ai_ci";
    }
}

package io.rowcast.spring.internal.source.binlog;

import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Refuses a server whose binary log would not give whole rows. The catalog refuses the tables that it leaves out. */
final class ServerFitness {

    /** A server that lacks one of these variables is fit in that respect. */
    private static final List<Map.Entry<String, String>> REQUIRED = List.of(
            Map.entry("log_bin", "ON"),
            Map.entry("binlog_format", "ROW"),
            Map.entry("binlog_row_image", "FULL"),
            Map.entry("binlog_row_value_options", ""),
            Map.entry("binlog_order_commits", "ON"),
            Map.entry("binlog_transaction_compression", "OFF"),
            Map.entry("log_bin_compress", "OFF"));

    private final SqlSession session;

    ServerFitness(SqlSession session) {
        this.session = session;
    }

    /** The server's own, and those of this session. */
    void requireSettings() throws SQLException {
        for (String scope : List.of("global", "session")) {
            Map<String, String> values = variables(scope);
            List<Map.Entry<String, String>> unmet = REQUIRED.stream()
                    .filter(wanted -> !wanted.getValue()
                            .equalsIgnoreCase(values.getOrDefault(wanted.getKey(), wanted.getValue())))
                    .toList();
            if (!unmet.isEmpty()) {
                throw new SetupException(
                        "Rowcast needs whole rows in the binary log, but "
                                + (scope.equals("global") ? "the server has " : "the application's connections have ")
                                + listed(unmet, name -> values.getOrDefault(name.getKey(), "")) + ".",
                        "Set " + listed(unmet, Map.Entry::getValue) + ".");
            }
        }
    }

    /** Failing over to another server changes it. */
    String identity() throws SQLException {
        Map<String, String> values = variables("global");
        return values.getOrDefault("server_uuid", values.getOrDefault("server_id", ""));
    }

    private Map<String, String> variables(String scope) throws SQLException {
        return session
                .list(
                        "show " + scope + " variables where variable_name regexp '^(binlog_|log_bin|server_)'",
                        (row, number) -> Map.entry(row.getString(1), Objects.toString(row.getString(2), "")))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private static String listed(
            List<Map.Entry<String, String>> settings, Function<Map.Entry<String, String>, String> value) {
        return settings.stream()
                .map(setting -> setting.getKey() + "='" + value.apply(setting) + "'")
                .collect(Collectors.joining(", "));
    }
}

package io.rowcast.spring.oracle;

import io.rowcast.Caller;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Asks the database what it shows one caller, on a connection that no other has had. */
final class Witness implements AutoCloseable {
    private static final Pattern MARK = Pattern.compile("MARK\\d+X");

    final String user;
    final Caller caller;

    private final Connection connection;
    private final Set<String> seen = ConcurrentHashMap.newKeySet();

    Witness(String user, Connection connection) throws SQLException {
        this.user = user;
        this.caller = Policies.CALLERS.get(user);
        this.connection = connection;
        try (PreparedStatement set = connection.prepareStatement("select set_config(?, ?, false)")) {
            for (Map.Entry<String, String> setting : caller.settings().entrySet()) {
                set.setString(1, setting.getKey());
                set.setString(2, setting.getValue());
                set.execute();
            }
            set.setString(1, "role");
            set.setString(2, caller.role());
            set.execute();
        }
    }

    static Set<String> marksIn(String text) {
        return MARK.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
    }

    /** Call after each commit, before the next. */
    void look() throws SQLException {
        ask("select mark from docs union all select mark from projects union all select mark from members")
                .forEach(row -> seen.add((String) row.get(0)));
    }

    /** Those of a text's marks whose row versions the caller could not see after any commit. */
    List<String> hiddenIn(String text) {
        return marksIn(text).stream()
                .filter(mark -> !seen.contains(mark))
                .sorted()
                .toList();
    }

    List<List<@Nullable Object>> answer(String query, int least) throws SQLException {
        return ask(Policies.QUERIES
                .get(query)
                .replace(":least", Integer.toString(least))
                .replace(Policies.WINDOWS, "(select n, date_trunc('hour', at) as window_start from docs) docs"));
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private List<List<@Nullable Object>> ask(String sql) throws SQLException {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                rows.add(Answers.cellsOf(result));
            }
        }
        return rows;
    }
}

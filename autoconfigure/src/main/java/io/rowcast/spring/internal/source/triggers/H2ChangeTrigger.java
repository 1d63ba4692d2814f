package io.rowcast.spring.internal.source.triggers;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.h2.api.Trigger;
import org.jspecify.annotations.Nullable;

/**
 * The trigger that H2 runs in the writer's transaction. Databases keep this class's name, and it takes all that it needs
 * from the trigger's.
 */
public final class H2ChangeTrigger implements Trigger {

    /** The source, the table's id and its key's places. While H2 alters a table, it puts a prefix before the name. */
    private static final Pattern NAME = Pattern.compile(".*rowcast:(\\w+):(\\d+):([\\d,]*)", Pattern.DOTALL);

    private String insert = "";
    private int[] key = {};

    static String name(OwnNames names, int tableId, int[] key) {
        return names.trigger(
                tableId, Arrays.stream(key).mapToObj(Integer::toString).collect(Collectors.joining(",")));
    }

    @Override
    public void init(Connection connection, String schema, String trigger, String table, boolean before, int type)
            throws SQLException {
        Matcher parts = NAME.matcher(trigger);
        if (!parts.matches()) {
            throw new SQLException("Trigger " + trigger + " was not created by Rowcast");
        }
        insert = "insert into " + H2Triggers.own(new OwnNames(parts.group(1)), OwnNames.CHANGES)
                + " (table_id, weight, row_key, image) values (" + parts.group(2) + ", ?, ?, ?)";
        key = Pattern.compile(",")
                .splitAsStream(parts.group(3))
                .filter(place -> !place.isEmpty())
                .mapToInt(Integer::parseInt)
                .toArray();
    }

    @Override
    public void fire(Connection connection, @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(insert)) {
            record(statement, -1, before);
            record(statement, 1, after);
        }
    }

    private void record(PreparedStatement statement, int weight, @Nullable Object @Nullable [] row)
            throws SQLException {
        if (row != null) {
            RowImages.Written written = H2Cells.write(row, key);
            statement.setInt(1, weight);
            statement.setBytes(2, written.key());
            statement.setBytes(3, written.image());
            statement.executeUpdate();
        }
    }
}

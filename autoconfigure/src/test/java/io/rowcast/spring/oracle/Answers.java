package io.rowcast.spring.oracle;

import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads the database's answers and compares a fold with them. Cells must have the same class and the same digits, except
 * that finite floats need only be close, since the database's own totals depend on the order of its rows.
 */
final class Answers {

    /** Marks an array of the values that the database could have given, as for a group of 1.0 and 1.00. */
    static final String ANY_OF = "any_of";

    private Answers() {}

    /** In the classes that Rowcast's rows have. */
    static List<@Nullable Object> cellsOf(ResultSet result) throws SQLException {
        List<@Nullable Object> cells = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            cells.add(result.getObject(column) == null ? null : cell(result, column));
        }
        return cells;
    }

    /** Counts duplicates. Null if there is no difference. */
    static @Nullable String difference(
            Collection<List<@Nullable Object>> expected, Collection<List<@Nullable Object>> folded) {
        List<List<@Nullable Object>> missing = new ArrayList<>(expected);
        List<List<@Nullable Object>> surplus = new ArrayList<>(folded);
        surplus.removeIf(missing::remove);
        surplus.removeIf(row -> remove(missing, row));
        return missing.isEmpty() && surplus.isEmpty()
                ? null
                : "the fold lacks " + missing + " and should not have " + surplus;
    }

    /** Removes one row that the folded one agrees with, and says whether there was one. */
    static boolean remove(List<List<@Nullable Object>> expected, List<@Nullable Object> folded) {
        for (Iterator<List<@Nullable Object>> rows = expected.iterator(); rows.hasNext(); ) {
            if (rowsAgree(rows.next(), folded)) {
                rows.remove();
                return true;
            }
        }
        return false;
    }

    private static boolean rowsAgree(List<@Nullable Object> expected, List<@Nullable Object> folded) {
        boolean agree = expected.size() == folded.size();
        for (int i = 0; agree && i < expected.size(); i++) {
            agree = cellsAgree(expected.get(i), folded.get(i));
        }
        return agree;
    }

    private static boolean cellsAgree(@Nullable Object expected, @Nullable Object folded) {
        if (expected instanceof AnyOf choices) {
            return choices.values().contains(folded);
        }
        if (expected instanceof Double wanted && folded instanceof Double found && Double.isFinite(wanted)) {
            return Math.abs(wanted - found) <= 1e-9 * (100 + Math.abs(wanted));
        }
        if (expected instanceof Float wanted && folded instanceof Float found && Float.isFinite(wanted)) {
            return Math.abs(wanted - found) <= 1e-5 * (1000 + Math.abs(wanted));
        }
        return Objects.equals(expected, folded);
    }

    private static Object cell(ResultSet result, int column) throws SQLException {
        if (result.getObject(column) instanceof Array array) {
            List<@Nullable Object> values = Arrays.asList((Object[]) array.getArray());
            return result.getMetaData().getColumnLabel(column).equals(ANY_OF) ? new AnyOf(values) : values;
        }
        return switch (result.getMetaData().getColumnTypeName(column)) {
            case "int2" -> result.getObject(column, Short.class);
            case "date" -> result.getObject(column, LocalDate.class);
            case "timestamp" -> result.getObject(column, LocalDateTime.class);
            case "timestamptz" -> instant(result.getObject(column, OffsetDateTime.class));
            default -> result.getObject(column);
        };
    }

    private static Instant instant(OffsetDateTime time) {
        return time.equals(OffsetDateTime.MAX)
                ? Instant.MAX
                : time.equals(OffsetDateTime.MIN) ? Instant.MIN : time.toInstant();
    }

    private record AnyOf(List<@Nullable Object> values) {}
}

package io.rowcast.internal.dialect.postgres.read;

import io.rowcast.internal.dialect.postgres.value.Numerics;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.Summand;
import java.util.ArrayList;
import java.util.List;

/**
 * Has PostgreSQL add up the components of a grouping's aggregates, in the columns that {@link Summand} describes. Values
 * that would not add up exactly, or could not be taken out again, get rows of their own.
 */
final class TotalsSql {

    /** Above this scale a product is rounded. */
    private static final int MAX_SQUARED_SCALE = Numerics.MAX_SCALE / 2;

    // A double's bits. A real becomes a double exactly.
    private static final String BITS = "('x' || pg_catalog.encode(pg_catalog.float8send(%s::pg_catalog.float8), 'hex'))"
            + "::pg_catalog.bit(64)::pg_catalog.int8";

    // Floats are added as whole numbers, in bands of 62 exponents. The usual band, from 2^-26 to 2^36, also takes zero
    // and
    // NULL, so that most groups have one row.
    private static final String USUAL_UNIT = "'-78'";
    private static final String EXPONENT = "greatest((%s >> 52) & 2047, 1)";
    private static final String PLACE_IN_BAND = "((%s + 57) %% 62)::pg_catalog.int4";
    private static final String MANTISSA =
            "((%1$s >> 63) | 1)" + " * ((%1$s & 4503599627370495) | (least((%1$s >> 52) & 2047, 1) << 52))";

    private final List<String> columns = new ArrayList<>();
    private final List<String> groupBy = new ArrayList<>();
    private final List<String> floatBits = new ArrayList<>();

    private TotalsSql() {}

    static String of(String inputs, Grouping grouping) {
        TotalsSql sql = new TotalsSql();
        List<String> spelled = new ArrayList<>();
        for (int i = 0; i < grouping.keys().size(); i++) {
            sql.addGrouped("c" + i);
            if (grouping.keys().get(i).equality() != null) {
                spelled.add("c" + i);
            }
        }
        if (!spelled.isEmpty()) {
            // A row's text takes one column for them all, and keeps the trailing spaces that a cast of bpchar drops.
            sql.groupBy.add("row(" + String.join(", ", spelled) + ")::pg_catalog.text");
        }
        sql.columns.add("pg_catalog.count(*)");
        Summand.of(grouping).forEach(sql::add);
        return sql.over(inputs);
    }

    private String over(String inputs) {
        String from = "(" + inputs + ") rowcast_inputs";
        if (!floatBits.isEmpty()) {
            // OFFSET keeps the bits from being worked out anew for each use.
            from = "(select *, " + String.join(", ", floatBits) + " from " + from + " offset 0) rowcast_bits";
        }
        return "select " + String.join(", ", columns) + " from " + from
                + (groupBy.isEmpty() ? "" : " group by " + String.join(", ", groupBy));
    }

    private void add(Summand summand) {
        String value = "c" + summand.input();
        switch (summand.form()) {
            case COUNTED -> columns.add(count(value));
            case WHOLE -> addSums(summand, value, value, square(value + "::pg_catalog.numeric"), "");
            case FIXED -> {
                columns.add(count("*") + " filter (where " + value + " = 'NaN')");
                addSums(summand, value, value, square(value), " filter (where " + value + " <> 'NaN')");
            }
            case DECIMAL -> addDecimal(summand, value);
            case FLOAT -> addFloat(summand, value);
            case MIXED -> throw new IllegalArgumentException("Each value of PostgreSQL's has its column's type");
        }
    }

    private void addDecimal(Summand summand, String value) {
        String scale = "pg_catalog.scale(" + value + ")";
        String text = value + "::pg_catalog.text";
        addGrouped("coalesce(" + scale + "::pg_catalog.text, " + text + ")");
        String digits = "pg_catalog.replace(" + text + ", '.', '')::pg_catalog.numeric";
        String square = "case when %s > %s then %s else %s end"
                .formatted(scale, MAX_SQUARED_SCALE, square(digits), square(value));
        addSums(summand, value, value, square, "");
    }

    private void addFloat(Summand summand, String value) {
        String bits = "b" + summand.input();
        floatBits.add(BITS.formatted(value) + " as " + bits);
        String exponent = EXPONENT.formatted(bits);
        String place = PLACE_IN_BAND.formatted(exponent);
        addGrouped("case when coalesce(" + bits + ", 0) = 0 then " + USUAL_UNIT
                + " when " + exponent + " = 2047 or " + value + " = 0 then " + value + "::pg_catalog.text"
                + " else (" + exponent + " - " + place + " - 1075)::pg_catalog.text end");
        String units = "(" + MANTISSA.formatted(bits) + ")::pg_catalog.numeric * (1::pg_catalog.int8 << " + place + ")";
        addSums(summand, value, units, square(units), "");
    }

    private void addGrouped(String value) {
        columns.add(value);
        groupBy.add(value);
    }

    private void addSums(Summand summand, String value, String term, String square, String filter) {
        columns.add(count(value) + filter);
        columns.add("pg_catalog.sum(" + term + ")" + filter);
        if (summand.squared()) {
            columns.add("pg_catalog.sum(" + square + ")" + filter);
        }
    }

    private static String count(String value) {
        return "pg_catalog.count(" + value + ")";
    }

    private static String square(String number) {
        return number + " * " + number;
    }
}

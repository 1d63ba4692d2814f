package io.rowcast.internal.dialect.h2.read;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ReadSession;
import io.rowcast.internal.dialect.common.PlainReads;
import io.rowcast.internal.dialect.h2.value.H2Settings;
import io.rowcast.internal.dialect.h2.value.H2Types;
import io.rowcast.internal.plan.Summand;
import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes statements for H2's driver. */
public final class H2Reads extends PlainReads {

    private final Dialect dialect;
    private final H2Settings settings;

    public H2Reads(Dialect dialect, H2Settings settings) {
        this.dialect = dialect;
        this.settings = settings;
    }

    @Override
    protected String word(Token word) {
        return settings.foldsNames() ? word.keyword() : word.text();
    }

    @Override
    public String typed(String parameter, SqlType type) {
        return "cast(" + parameter + " as " + H2Types.written(type) + ")";
    }

    /** H2 pushes no condition into a subquery that has OFFSET. */
    @Override
    public String fenceOff() {
        return "offset 0 rows";
    }

    @Override
    public String nullRow(String name, TableDefinition table) {
        return table.columns().stream()
                .map(column -> typed("null", column.type()) + " as " + dialect.quote(column.name()))
                .collect(Collectors.joining(", ", "(select ", ")"));
    }

    @Override
    protected String tagged(String number) {
        return tagged(number, Summand.Form.DECIMAL);
    }

    /** A real is added up as the double that it becomes, and a double as a decfloat, which has no trailing zeros. */
    @Override
    protected String tagged(String number, Summand.Form form) {
        String text = form == Summand.Form.FLOAT
                ? text("cast(" + number + " as double precision)")
                : "case when %s is of (double precision) then %s else %s end"
                        .formatted(number, text("cast(" + number + " as decfloat)"), text(number));
        return "case when %1$s in ('NaN', 'Infinity', '-Infinity') then %1$s else '=' || %1$s end".formatted(text);
    }

    private static String text(String value) {
        return "cast(" + value + " as character varying)";
    }

    /** This makes a decimal of an integer, and leaves a decimal's scale as it is. */
    @Override
    protected String widened(String number) {
        return "(" + number + " * cast(1 as numeric(1)))";
    }

    @Override
    protected @Nullable String spelling(String key, SqlType type) {
        return H2Types.isDecfloat(type) ? null : text(key);
    }

    @Override
    public InlineWindows inlineWindows(String time, @Nullable SqlType type, Windows windows) {
        return new H2Windows(time, type, windows).inline();
    }

    @Override
    public ReadSession open(DatabaseSchema schema, Connection connection, Duration timeout) throws SQLException {
        return new H2Session(dialect, schema, connection, timeout);
    }
}

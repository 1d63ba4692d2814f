package io.rowcast.internal.dialect.sqlite.read;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.common.Ascii;
import io.rowcast.internal.dialect.common.KnownFunctions;
import io.rowcast.internal.dialect.common.PlainLexer;
import io.rowcast.internal.dialect.common.PlainSession;
import io.rowcast.internal.dialect.common.TextRows;
import io.rowcast.internal.dialect.sqlite.function.TimeFunctions;
import io.rowcast.internal.dialect.sqlite.typing.SqliteAggregates;
import io.rowcast.internal.dialect.sqlite.typing.SqliteTokens;
import io.rowcast.internal.dialect.sqlite.value.Literals;
import io.rowcast.internal.dialect.sqlite.value.SqliteValues;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import io.rowcast.internal.type.SqlType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Each read is one deferred transaction. */
final class SqliteSession extends PlainSession {

    private static final int ERROR = 1;
    private static final int BUSY = 5;
    private static final int LOCKED = 6;
    private static final int INTERRUPT = 9;
    private static final int TOO_BIG = 18;
    private static final int MISMATCH = 20;

    private static final Pattern MESSAGE = Pattern.compile("(?s)\\[\\w+] [^(]*\\((.*)\\)");

    /** The errors of a running query that quote no value. */
    private static final Pattern WITHOUT_VALUES = Pattern.compile("integer overflow|datatype mismatch|malformed JSON"
            + "|string or blob too big|ESCAPE expression must be a single character|LIKE or GLOB pattern too complex"
            + "|no such (table|column|function|collation sequence): [\\w.]+");

    private static final Set<String> OVER_JSON = Set.of("json_each", "json_tree", "jsonb_each", "jsonb_tree");

    private static final KnownFunctions FUNCTIONS = new KnownFunctions(
            SqliteAggregates.NAMES,
            KnownFunctions.words("""
                    changes current_date current_time current_timestamp last_insert_rowid random randomblob total_changes
                    """),
            Set.of(),
            Set.of("load_extension"),
            text -> TimeFunctions.isPresent(text.replace("'", "")));

    SqliteSession(Dialect dialect, DatabaseSchema schema, Connection connection, Duration timeout) throws SQLException {
        super("SQLite", dialect, schema, FUNCTIONS, connection, timeout);
        end();
    }

    @Override
    public Description describe(String sql, List<@Nullable String> binds) throws SQLException {
        Parameters spread = Parameters.spread(sql, binds);
        Description described = super.describe(spread.sql(), spread.binds());
        Set<String> names = new HashSet<>();
        addNames(sql, names);
        for (Relation relation : described.relations()) {
            addNames(Objects.requireNonNullElse(relation.definition(), ""), names);
        }
        try {
            requireNoOtherTables(spread.sql(), described.relations(), !Collections.disjoint(names, OVER_JSON));
        } catch (SQLException e) {
            throw refusal(e, false);
        } finally {
            end();
        }
        List<String> labels = described.names().stream().map(Ascii::lower).toList();
        return new Description(labels, described.types(), described.relations());
    }

    /** Without a time to work on, the date functions take the present. */
    @Override
    public Calls calls(List<List<Token>> texts, List<@Nullable String> binds) {
        Calls calls = super.calls(texts, binds);
        boolean timed = calls.timed()
                || texts.stream()
                        .anyMatch(tokens -> IntStream.range(0, tokens.size()).anyMatch(i -> lacksTime(tokens, i)));
        return new Calls(calls.aggregates(), calls.setReturning(), timed, calls.readsUnknownTables());
    }

    @Override
    public boolean read(
            String sql,
            List<@Nullable String> binds,
            boolean timedAsWhole,
            Predicate<View> begin,
            Predicate<@Nullable String[]> rows)
            throws SQLException {
        Parameters spread = Parameters.spread(sql, binds);
        try (Watchdog watchdog = new Watchdog(connection, timeout)) {
            Predicate<View> started = view -> {
                boolean wanted = begin.test(view);
                watchdog.start();
                return wanted;
            };
            return super.read(spread.sql(), spread.binds(), timedAsWhole, started, row -> {
                if (!timedAsWhole) {
                    watchdog.feed();
                }
                return rows.test(row);
            });
        }
    }

    @Override
    protected void bind(PreparedStatement statement, int number, @Nullable String text) throws SQLException {
        Parameters.bind(statement, number, text);
    }

    @Override
    protected @Nullable String text(ResultSet row, int column) throws SQLException {
        Object cell = row.getObject(column);
        return cell == null ? null : Literals.write(cell);
    }

    @Override
    protected SqlType type(ResultSetMetaData columns, int column) {
        return SqliteValues.ANY;
    }

    @Override
    protected @Nullable String definition(TableDefinition relation) throws SQLException {
        List<String> found = TextRows.column(
                connection,
                "select sql from main.sqlite_schema where type = 'view' and lower(name) = ?",
                relation.name().name());
        if (found.isEmpty()) {
            return null;
        }
        List<Token> tokens = PlainLexer.tokens(SqliteTokens.GRAMMAR, found.get(0), false);
        int as = Tokens.find(tokens, 0, i -> tokens.get(i).is("as"));
        return found.get(0).substring(tokens.get(as + 1).offset());
    }

    @Override
    protected boolean isPassing(SQLException error) {
        return error.getErrorCode() == BUSY || error.getErrorCode() == LOCKED;
    }

    @Override
    protected RowcastException refusal(SQLException error, boolean running) throws SQLException {
        int code = error.getErrorCode();
        if (code == INTERRUPT || isPassing(error)) {
            return ErrorCode.READ_TIMEOUT.exception(
                    code == INTERRUPT
                            ? "the query took longer than " + timeout.toMillis() + " ms, which is the limit"
                            : "the database stayed locked");
        }
        if (code != ERROR && code != TOO_BIG && code != MISMATCH) {
            throw error;
        }
        Matcher parts = MESSAGE.matcher(String.valueOf(error.getMessage()));
        String message = parts.matches() ? parts.group(1) : String.valueOf(error.getMessage());
        if (running && !WITHOUT_VALUES.matcher(message).matches()) {
            return ErrorCode.EVALUATION_FAILED.exception("SQLite raises an error, whose text may hold a row's value");
        }
        if (message.startsWith("no such table") || message.startsWith("no such column")) {
            return (message.startsWith("no such table") ? ErrorCode.UNKNOWN_TABLE : ErrorCode.UNKNOWN_COLUMN)
                    .exception(message);
        }
        return (running ? ErrorCode.EVALUATION_FAILED : ErrorCode.INVALID_SQL).exception(message);
    }

    /** The compiled program shows what the tokens may not, such as a virtual table that is called like a function. */
    private void requireNoOtherTables(String sql, List<Relation> relations, boolean overJson) throws SQLException {
        Set<String> pages = new HashSet<>();
        for (Relation relation : relations) {
            pages.addAll(TextRows.column(
                    connection,
                    "select rootpage from main.sqlite_schema where lower(tbl_name) = ?",
                    relation.name().name()));
        }
        try (PreparedStatement statement = connection.prepareStatement("explain " + sql)) {
            ResultSet steps = statement.executeQuery();
            while (steps.next()) {
                String step = steps.getString("opcode");
                boolean opens = step.equals("OpenRead") || step.equals("ReopenIdx");
                if ((step.equals("VOpen") && !overJson)
                        || (opens && (steps.getInt("p3") != 0 || !pages.contains(steps.getString("p2"))))) {
                    throw ErrorCode.UNSUPPORTED_TABLE.exception("the query reads a virtual, temporary or attached"
                            + " table, or names a table with a string, so its changes cannot be followed");
                }
            }
        }
    }

    private static void addNames(String sql, Set<String> names) {
        for (Token token : PlainLexer.tokens(SqliteTokens.GRAMMAR, sql, false)) {
            if (token.isName()) {
                names.add(SqliteTokens.storedName(token.text()));
            }
        }
    }

    private static boolean lacksTime(List<Token> tokens, int index) {
        String name = tokens.get(index).isName()
                ? SqliteTokens.storedName(tokens.get(index).text())
                : "";
        if (!TimeFunctions.NAMES.contains(name) || !Tokens.at(tokens, index + 1).is("(")) {
            return false;
        }
        int end = Tokens.find(
                tokens, index + 2, i -> tokens.get(i).is(",") || tokens.get(i).is(")"));
        return Tokens.at(tokens, end).is(")") && (end == index + 2 || name.equals("strftime"));
    }
}

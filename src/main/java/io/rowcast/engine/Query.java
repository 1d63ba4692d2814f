package io.rowcast.engine;

import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.sql.SqlText;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT and the values of its placeholders, which are all {@code ?}, all {@code $1} or all {@code :name}.
 *
 * <p>A bind has the SQL type of its Java class. A string or null takes its type from where it stands, as a quoted
 * literal does; a collection or array is an SQL array.
 */
public final class Query {

    /** Stands for a null under every name. It is told apart by identity. */
    private static final Map<String, Object> ALL_NULL = new HashMap<>();

    private final String sql;
    private final @Nullable Object[] binds;
    private final @Nullable Map<String, ? extends @Nullable Object> namedBinds;

    private Query(String sql, @Nullable Object[] binds, @Nullable Map<String, ? extends @Nullable Object> namedBinds) {
        this.sql = Objects.requireNonNull(sql, "sql");
        this.binds = binds;
        this.namedBinds = namedBinds;
    }

    /**
     * Binds by position. Names count in order of first use. Java spreads a lone {@code String[]} into one bind for each
     * element, so give an SQL array as a list.
     */
    public static Query of(String sql, @Nullable Object @Nullable ... binds) {
        // Java hands over a lone null as no array at all.
        return new Query(sql, binds == null ? new Object[1] : binds.clone(), null);
    }

    /** Binds {@code :name} placeholders by name. */
    public static Query named(String sql, Map<String, ? extends @Nullable Object> binds) {
        return new Query(sql, new Object[0], new HashMap<String, @Nullable Object>(binds));
    }

    /** Binds null to every {@code :name} placeholder, so that a query can be checked before its values are known. */
    static Query unbound(String sql) {
        return new Query(sql, new Object[0], ALL_NULL);
    }

    /** The text as it was given. */
    public String sql() {
        return sql;
    }

    /** The values that it was given. Those that were given by name are sorted by name. */
    public List<@Nullable Object> binds() {
        Map<String, ? extends @Nullable Object> named = namedBinds;
        return Collections.unmodifiableList(Arrays.asList(
                named == null
                        ? binds
                        : named.keySet().stream().sorted().map(named::get).toArray()));
    }

    /** The SQL, without the binds. */
    @Override
    public String toString() {
        return sql;
    }

    boolean isSameAs(Query other) {
        return sql.equals(other.sql)
                && Arrays.deepEquals(binds, other.binds)
                && Objects.equals(namedBinds, other.namedBinds);
    }

    /** One value for each bind of the text. */
    @Nullable
    Object[] bindsFor(SqlText text) {
        Map<String, ? extends @Nullable Object> named = namedBinds;
        if (named == null) {
            if (binds.length != text.bindCount()) {
                boolean operator = binds.length < text.bindCount() && sql.matches("(?s).*\\?[|&]?\\s*('|array).*");
                throw ErrorCode.WRONG_BINDS.exception("the query takes " + text.bindCount()
                        + (text.bindCount() == 1 ? " bind" : " binds") + ", but was given " + binds.length
                        + (operator ? ". Write ?? for an operator's question mark" : ""));
            }
            return binds;
        }
        if (named == ALL_NULL) {
            if (text.bindNames().size() != text.bindCount()) {
                throw ErrorCode.WRONG_BINDS.exception("the query's placeholders must have names, as in :region");
            }
            return new Object[text.bindCount()];
        }
        if (text.bindNames().size() != text.bindCount() || !named.keySet().equals(new HashSet<>(text.bindNames()))) {
            throw ErrorCode.WRONG_BINDS.exception("the query's placeholders "
                    + (text.bindNames().size() == text.bindCount() ? "are named " + text.bindNames() : "have no names")
                    + ", but the binds are named " + new TreeSet<>(named.keySet()));
        }
        return text.bindNames().stream().map(named::get).toArray();
    }
}

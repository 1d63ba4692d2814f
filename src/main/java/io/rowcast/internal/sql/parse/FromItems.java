package io.rowcast.internal.sql.parse;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.dialect.common.TableNames;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The tables and windows that a statement's FROM clauses name, at any depth. */
public final class FromItems {

    private static final int MAX_WINDOW_CALLS = 64;

    private final Map<Integer, WindowCall> windows = new LinkedHashMap<>();
    private final TableNames names;

    /** @throws RowcastException if a TUMBLE or HOP has a bad argument, or there are too many */
    public FromItems(List<Token> tokens, Dialect dialect, SyntaxRules syntax) {
        this.names = new TableNames(tokens, dialect, at -> {
            WindowCall call = WindowCall.at(tokens, at, dialect, syntax);
            if (call == null) {
                return null;
            }
            if (windows.size() == MAX_WINDOW_CALLS) {
                throw ErrorCode.LIMIT_EXCEEDED.exception(
                        "the query has more than " + MAX_WINDOW_CALLS + " calls of TUMBLE or HOP, which is the limit");
            }
            windows.put(at, call);
            return call.input();
        });
    }

    /** As {@link TableNames#tables}. */
    Set<String> tables() {
        return names.tables();
    }

    /** As {@link TableNames#names}. */
    public Map<Integer, Integer> names() {
        return names.names();
    }

    /** Each TUMBLE and HOP under its position, in order. */
    public Map<Integer, WindowCall> windows() {
        return windows;
    }

    /** As {@link TableNames#definedAt}. */
    List<String> definedAt(int position) {
        return names.definedAt(position);
    }
}

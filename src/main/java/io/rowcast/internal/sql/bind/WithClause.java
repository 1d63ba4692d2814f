package io.rowcast.internal.sql.bind;

import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the WITH clause that a query starts with. */
final class WithClause {

    private final String sql;
    private final List<Token> tokens;
    private final Token end;
    private final Dialect dialect;
    private final WithQueries queries;
    private int next = 1;

    /** @param end the token that follows the query */
    WithClause(String sql, List<Token> tokens, Token end, Dialect dialect, WithQueries outer, @Nullable Scope around) {
        this.sql = sql;
        this.tokens = tokens;
        this.end = end;
        this.dialect = dialect;
        if (peek(0).is("recursive") && !peek(1).is("as") && !peek(1).is("(")) {
            throw ErrorCode.NEEDS_REREAD.exception("the query uses WITH RECURSIVE");
        }
        Map<String, WithQueries.Query> clause = new LinkedHashMap<>();
        do {
            String name = name();
            List<String> columns = columns();
            WithQueries sees = new WithQueries(outer, clause, clause.size());
            if (clause.put(name, new WithQueries.Query(name, columns, body(), sees, around)) != null) {
                throw ErrorCode.INVALID_SQL.exception("WITH defines " + Token.excerpt(name) + " twice");
            }
        } while (takes(","));
        if (peek(0).is("with")) {
            throw peek(0).unexpected(sql);
        }
        this.queries = new WithQueries(outer, clause, clause.size());
    }

    WithQueries queries() {
        return queries;
    }

    /** The query without the clause. */
    List<Token> rest() {
        return tokens.subList(next, tokens.size());
    }

    private List<String> columns() {
        List<String> columns = new ArrayList<>();
        if (takes("(")) {
            do {
                columns.add(name());
            } while (takes(","));
            expect(")");
        }
        return columns;
    }

    private List<Token> body() {
        expect("as");
        if (takes("not") || peek(0).is("materialized")) {
            expect("materialized");
        }
        int start = next;
        expect("(");
        next = Tokens.after(tokens, start);
        return tokens.subList(start, next);
    }

    private String name() {
        if (!peek(0).isName()) {
            throw peek(0).unexpected(sql);
        }
        return dialect.storedName(tokens.get(next++).text());
    }

    private void expect(String keyword) {
        if (!takes(keyword)) {
            throw peek(0).unexpected(sql);
        }
    }

    private boolean takes(String keyword) {
        boolean found = peek(0).is(keyword);
        next += found ? 1 : 0;
        return found;
    }

    private Token peek(int distance) {
        return next + distance < tokens.size() ? tokens.get(next + distance) : end;
    }
}

package io.rowcast.internal.sql;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.syntax.Token;
import java.util.List;
import java.util.Map;

/** Turns {@code SELECT ... INTO name} statements and shared views into the WITH clause of the query that uses them. */
final class VirtualTables {

    /** Each view is the text of a query, under its name as written in SQL. */
    VirtualTables(Dialect dialect, DatabaseSchema schema, SyntaxRules syntax, Map<String, String> views) {}

    /** The tokens of one statement, with the end mark. Placeholders keep their order and their tokens. */
    List<Token> declareIn(String sql, List<Token> tokens) {
        return tokens;
    }
}

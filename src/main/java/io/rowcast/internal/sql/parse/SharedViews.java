package io.rowcast.internal.sql.parse;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads and checks the views that every query of a catalog may use. */
final class SharedViews {

    /** Of one view, and of a query together with the views that it uses. */
    static final int MAX_LENGTH = 1 << 20;

    private static final int MAX_VIEWS = 1_000;

    private SharedViews() {}

    /** By stored name, each after those that it reads. */
    static Map<String, VirtualTable> read(
            Map<String, String> texts, Dialect dialect, DatabaseSchema schema, SyntaxRules syntax) {
        if (texts.size() > MAX_VIEWS) {
            throw ErrorCode.LIMIT_EXCEEDED.exception("there are more than 1,000 views, which is the limit");
        }
        Map<String, VirtualTable> views = new LinkedHashMap<>();
        // Tokens are told apart by their offsets, so a view's lie past those of any query and of the other views.
        int offset = MAX_LENGTH + 1;
        for (Map.Entry<String, String> text : texts.entrySet()) {
            try {
                String name = name(text.getKey(), dialect, syntax);
                if (views.containsKey(name) || schema.table(null, name).isPresent()) {
                    throw ErrorCode.INVALID_SQL.exception(
                            (views.containsKey(name) ? "another view" : "a table") + " has that name");
                }
                views.put(name, view(name, text.getValue(), offset, dialect, syntax));
                offset += text.getValue().length() + 1;
            } catch (RowcastException refusal) {
                throw ErrorCode.about("view " + Token.excerpt(text.getKey()), refusal);
            }
        }
        Map<String, VirtualTable> ordered = new LinkedHashMap<>();
        views.values().forEach(view -> addAfterItsInputs(view, views, new ArrayList<>(), ordered));
        return ordered;
    }

    private static String name(String written, Dialect dialect, SyntaxRules syntax) {
        List<Token> tokens = syntax.tokens(written);
        if (tokens.size() != 2 || !tokens.get(0).isName()) {
            throw ErrorCode.INVALID_SQL.exception(
                    "that is not one SQL name without a schema. Write large_orders or \"large-orders\"");
        }
        return dialect.storedName(tokens.get(0).text());
    }

    private static VirtualTable view(String name, String sql, int offset, Dialect dialect, SyntaxRules syntax) {
        if (sql.length() > MAX_LENGTH) {
            throw ErrorCode.LIMIT_EXCEEDED.exception("the query is longer than 1 MiB, which is the limit");
        }
        List<Token> checked = StatementCheck.check(sql, syntax.tokens(sql));
        List<Token> query = checked.subList(0, checked.size() - 1).stream()
                .map(token -> new Token(token.kind(), token.text(), offset + token.offset()))
                .toList();
        Set<String> reads = new FromItems(query, dialect, syntax).tables();
        VirtualTable view = new VirtualTable(name, query, reads, sql.length());
        if (view.hasPlaceholder()) {
            throw ErrorCode.INVALID_SQL.exception("a view takes no binds, but the query has a placeholder."
                    + " Write the value, or ?? for an operator's question mark");
        }
        return view;
    }

    private static void addAfterItsInputs(
            VirtualTable view, Map<String, VirtualTable> all, List<String> path, Map<String, VirtualTable> ordered) {
        if (ordered.containsKey(view.name())) {
            return;
        }
        int earlier = path.indexOf(view.name());
        path.add(view.name());
        if (earlier >= 0) {
            throw ErrorCode.INVALID_SQL.exception(
                    "views read each other in a cycle: " + String.join(" reads ", path.subList(earlier, path.size())));
        }
        for (String name : view.reads()) {
            VirtualTable input = all.get(name);
            if (input != null) {
                addAfterItsInputs(input, all, path, ordered);
            }
        }
        path.remove(path.size() - 1);
        ordered.put(view.name(), view);
    }
}

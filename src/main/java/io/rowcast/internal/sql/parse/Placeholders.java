package io.rowcast.internal.sql.parse;

import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Numbers the placeholders of a query. */
public final class Placeholders {

    private static final int MAX_BINDS = 65_535;

    private final Map<Token, Integer> indexes = new HashMap<>();
    private final Map<String, Integer> names = new LinkedHashMap<>();
    private final List<Integer> bindOfUse = new ArrayList<>();
    private final boolean byUse;
    private int count;

    public Placeholders(List<Token> tokens) {
        this(tokens, false);
    }

    /** @param byUse whether {@link #indexOf} tells apart the uses of one bind, by counting them all */
    public Placeholders(List<Token> tokens, boolean byUse) {
        this.byUse = byUse;
        Token first = null;
        for (Token token : tokens) {
            if (token.kind() != Token.Kind.PLACEHOLDER) {
                continue;
            }
            first = first == null ? token : first;
            if (first.text().charAt(0) != token.text().charAt(0)) {
                throw ErrorCode.INVALID_SQL.exception("the query mixes the placeholders " + Token.excerpt(first.text())
                        + " and " + Token.excerpt(token.text())
                        + ". Use one style, and write ?? for an operator's question mark");
            }
            int index = assign(token.text());
            if (index >= MAX_BINDS) {
                throw ErrorCode.LIMIT_EXCEEDED.exception(
                        "the query takes more than 65,535 binds, which is the limit. Bind a list to = ANY(?)");
            }
            indexes.put(token, byUse ? bindOfUse.size() : index);
            bindOfUse.add(index);
            count = Math.max(count, index + 1);
        }
    }

    public int count() {
        return count;
    }

    public List<String> names() {
        return List.copyOf(names.keySet());
    }

    int indexOf(Token placeholder) {
        return Objects.requireNonNull(indexes.get(placeholder));
    }

    /** The bind behind what {@link #indexOf} gave. */
    public int bindOf(int index) {
        return byUse ? bindOfUse.get(index) : index;
    }

    /** The bind of each placeholder, in written order. */
    public List<Integer> uses() {
        return bindOfUse;
    }

    private int assign(String placeholder) {
        String label = placeholder.substring(1);
        if (placeholder.startsWith(":")) {
            return names.computeIfAbsent(label, name -> count);
        }
        if (label.isEmpty()) {
            return count;
        }
        int number = label.length() > 9 ? Integer.MAX_VALUE : Integer.parseInt(label);
        if (number == 0) {
            throw ErrorCode.INVALID_SQL.exception("there is no placeholder $0. They count from $1");
        }
        return number - 1;
    }
}

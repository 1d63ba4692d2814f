package io.rowcast.internal.sql.parse;

import io.rowcast.internal.syntax.Syntax;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One SELECT, as written.
 *
 * @param groupBy null without the clause. Parenthesised lists are spread out, so it is empty for {@code ()}
 * @param limit also the count of FETCH; null for LIMIT ALL too
 */
public record SelectSyntax(
        boolean distinct,
        List<Item> items,
        FromSyntax from,
        @Nullable Syntax where,
        @Nullable List<Syntax> groupBy,
        @Nullable Syntax having,
        List<Order> orderBy,
        @Nullable Syntax offset,
        @Nullable Syntax limit) {

    public record Item(Syntax value, @Nullable String alias) {}

    public record Order(Syntax value, boolean descending, boolean nullsFirst) {}
}

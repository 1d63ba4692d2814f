package io.rowcast.internal.sql;

import io.rowcast.internal.syntax.Syntax;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One SELECT, as written.
 *
 * @param from the stored parts of the name in its FROM clause
 * @param columnAliases the names that follow the alias
 * @param groupBy null without the clause. Parenthesised lists are spread out, so it is empty for {@code ()}
 */
record SelectSyntax(
        List<Item> items,
        List<String> from,
        @Nullable String alias,
        List<String> columnAliases,
        @Nullable Syntax where,
        @Nullable List<Syntax> groupBy,
        @Nullable Syntax having) {

    record Item(Syntax value, @Nullable String alias) {}
}

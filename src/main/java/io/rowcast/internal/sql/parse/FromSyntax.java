package io.rowcast.internal.sql.parse;

import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A FROM clause or one of its items, as written. Names are in stored form. */
public sealed interface FromSyntax {

    /** A table or a WITH query. */
    record Named(List<String> name) implements FromSyntax {}

    /** Its tokens include the parentheses. */
    record Subquery(List<Token> tokens) implements FromSyntax {}

    /** A TUMBLE or HOP. */
    record Windowed(WindowCall call) implements FromSyntax {}

    /** Its columns are the names that follow the alias. */
    record Aliased(FromSyntax item, String alias, List<String> columns) implements FromSyntax {}

    /** A comma or CROSS JOIN is an inner one without any condition. */
    record Join(
            Kind kind,
            FromSyntax left,
            FromSyntax right,
            @Nullable Syntax on,
            List<String> using,
            boolean natural) implements FromSyntax {

        public enum Kind {
            INNER,
            LEFT,
            RIGHT
        }

        static Join cross(FromSyntax left, FromSyntax right) {
            return new Join(Kind.INNER, left, right, null, List.of(), false);
        }
    }
}

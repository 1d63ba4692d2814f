package io.rowcast.internal.dialect.postgres.guard;

import io.rowcast.internal.syntax.Token;
import java.util.List;

/**
 * A name that a query uses, in stored form.
 *
 * @param schema empty if the search path decides
 */
record Name(String schema, String name) {

    static Name bare(String name) {
        return new Name("", name);
    }

    /** A database's name before the schema is dropped: the server accepts only its own. */
    static Name of(List<String> parts) {
        int last = parts.size() - 1;
        return new Name(last == 0 ? "" : parts.get(last - 1), parts.get(last));
    }

    /** For a message. */
    @Override
    public String toString() {
        return Token.excerpt(schema.isEmpty() ? name : schema + "." + name);
    }
}

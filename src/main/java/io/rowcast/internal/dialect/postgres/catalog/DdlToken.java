package io.rowcast.internal.dialect.postgres.catalog;

/**
 * One lexical unit of DDL.
 *
 * @param text a name as it is stored, a string's value, or the characters as written
 * @param written the characters as written, after a space if anything lay between it and the token before
 */
public record DdlToken(Kind kind, String text, int line, String written) {

    public enum Kind {
        /** A keyword or bare name. */
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        SYMBOL
    }

    /** Whether it is that keyword or symbol. */
    public boolean is(String expected) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equals(expected);
    }

    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    /** How it changes the depth of parentheses and brackets. */
    public int nesting() {
        if (is("(") || is("[")) {
            return 1;
        }
        return is(")") || is("]") ? -1 : 0;
    }
}

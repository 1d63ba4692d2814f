package io.rowcast.internal.dialect.common;

/** Finds one text in others, in time linear in their length. */
public final class TextSearch {

    /** Up to this length, the worst case of {@link String#indexOf} is a small multiple of its very quick usual one. */
    private static final int SHORT = 32;

    private final String sought;

    /** For each prefix of a long text, the length of its longest proper prefix that is also its suffix. */
    private final int[] borders;

    public TextSearch(String sought) {
        this.sought = sought;
        this.borders = new int[sought.length() > SHORT ? sought.length() : 0];
        for (int i = 1; i < borders.length; i++) {
            borders[i] = advance(borders[i - 1], sought.charAt(i));
        }
    }

    /** Where it first occurs at or after {@code from}, or -1. */
    public int indexIn(String text, int from) {
        if (borders.length == 0) {
            return text.indexOf(sought, from);
        }
        int matched = 0;
        for (int i = from; i < text.length(); i++) {
            matched = advance(matched, text.charAt(i));
            if (matched == sought.length()) {
                return i + 1 - matched;
            }
        }
        return -1;
    }

    private int advance(int matched, char next) {
        int length = matched;
        while (length > 0 && sought.charAt(length) != next) {
            length = borders[length - 1];
        }
        return sought.charAt(length) == next ? length + 1 : 0;
    }
}

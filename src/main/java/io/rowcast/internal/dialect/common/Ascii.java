package io.rowcast.internal.dialect.common;

/** Changes the case of A to Z, and of no other letters. */
public final class Ascii {

    private Ascii() {}

    public static String lower(String text) {
        return shifted(text, 'A', 'a');
    }

    public static String upper(String text) {
        return shifted(text, 'a', 'A');
    }

    private static String shifted(String text, char from, char to) {
        char[] changed = null;
        for (int i = 0; i < text.length(); i++) {
            int letter = text.charAt(i) - from;
            if (letter >= 0 && letter < 26) {
                changed = changed == null ? text.toCharArray() : changed;
                changed[i] = (char) (to + letter);
            }
        }
        return changed == null ? text : new String(changed);
    }
}

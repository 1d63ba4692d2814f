package io.rowcast.internal.dialect.common;

/** Takes a character off the ends of a text. */
public final class Trimming {

    private Trimming() {}

    /** As the function of that name does: {@code ltrim}, {@code rtrim}, or any other for both ends. */
    public static String by(String function, String text, char cut) {
        int start = 0;
        int end = text.length();
        while (!function.equals("rtrim") && start < end && text.charAt(start) == cut) {
            start++;
        }
        while (!function.equals("ltrim") && start < end && text.charAt(end - 1) == cut) {
            end--;
        }
        return text.substring(start, end);
    }

    /** The text of a {@code char(n)} without its padding. */
    public static String padding(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }
}

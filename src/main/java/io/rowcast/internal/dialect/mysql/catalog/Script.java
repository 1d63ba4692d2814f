package io.rowcast.internal.dialect.mysql.catalog;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes plain SQL of a script for the {@code mysql} client, with everything in its place. What is in a comment with a version
 * counts, and each statement ends in a semicolon, whatever its DELIMITER.
 */
final class Script {

    private static final Pattern VERSION = Pattern.compile("/\\*!\\d{0,6}");
    private static final Pattern DELIMITER = Pattern.compile("(?im)^[ \\t]*+delimiter[ \\t]++(\\S++).*+");

    private final String text;
    private final char[] plain;
    private String delimiter = ";";
    private boolean inVersioned;
    private boolean inStatement;
    private int position;

    private Script(String text) {
        this.text = text;
        this.plain = text.toCharArray();
    }

    static String plain(String text) {
        Script script = new Script(text);
        while (script.position < text.length()) {
            script.step();
        }
        return new String(script.plain);
    }

    private void step() {
        char first = text.charAt(position);
        boolean startsLine = position == 0 || text.charAt(position - 1) == '\n';
        Matcher command = startsLine && !inStatement ? at(DELIMITER) : null;
        Matcher version = first == '/' ? at(VERSION) : null;
        if (command != null) {
            delimiter = command.group(1);
            blank(command.end());
        } else if (version != null) {
            inVersioned = true;
            blank(version.end());
        } else if (inVersioned && text.startsWith("*/", position)) {
            inVersioned = false;
            blank(position + 2);
        } else if (text.startsWith(delimiter, position)) {
            inStatement = false;
            blank(position + delimiter.length());
            plain[position - 1] = ';';
        } else if (first == ';') {
            blank(position + 1);
        } else if (text.startsWith("/*", position)) {
            skipPast("*/", position + 2);
        } else if (first == '#'
                || (text.startsWith("--", position)
                        && (position + 2 == text.length() || text.charAt(position + 2) <= ' '))) {
            skipPast("\n", position);
        } else {
            inStatement |= first > ' ' && first != '\uFEFF';
            skipToken(first);
        }
    }

    private void skipToken(char first) {
        position++;
        if ("'\"`".indexOf(first) >= 0) {
            while (position < text.length() && text.charAt(position) != first) {
                position += text.charAt(position) == '\\' && first != '`' ? 2 : 1;
            }
            position++;
        }
    }

    private void skipPast(String end, int from) {
        int found = text.indexOf(end, from);
        position = found < 0 ? text.length() : found + end.length();
    }

    private @Nullable Matcher at(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(position, text.length());
        return matcher.lookingAt() ? matcher : null;
    }

    private void blank(int end) {
        Arrays.fill(plain, position, end, ' ');
        position = end;
    }
}

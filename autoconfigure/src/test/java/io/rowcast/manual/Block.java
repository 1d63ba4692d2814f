package io.rowcast.manual;

import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A fenced block of the manual.
 *
 * @param note the HTML comment just before it; empty if there is none
 */
public record Block(String page, String language, String note, String text) {

    private static final Pattern COMMENT = Pattern.compile("(?m)(^|\\s)//.*$");
    private static final Pattern OMISSION = Pattern.compile("\\.\\.\\.|\\n[ ]*\\n");

    /** Those of the whole manual that have no note, and so are left to the examples. */
    public static Stream<Block> examples(String language) {
        return Page.all().stream()
                .flatMap(page -> page.blocks().stream())
                .filter(block -> block.language.equals(language) && block.note.isEmpty());
    }

    /** Whether a source file has this code, but for spacing, comments and what the block leaves out. */
    boolean isQuotedFrom(String source) {
        String code = squeezed(source);
        int at = 0;
        for (String piece : OMISSION.split(text, -1)) {
            at = code.indexOf(squeezed(piece), at);
            if (at < 0) {
                return false;
            }
            at += squeezed(piece).length();
        }
        return true;
    }

    private static String squeezed(String code) {
        return COMMENT.matcher(code).replaceAll("").replaceAll("\\s", "");
    }

    @Override
    public String toString() {
        return page + ": " + text.lines().limit(2).map(String::strip).collect(Collectors.joining(" "));
    }
}

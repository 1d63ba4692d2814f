package io.rowcast.internal.dialect.h2.value;

import io.rowcast.internal.error.EvaluationException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * An array as text: {@code ["a", null]}. H2's own text cannot be read back, since it quotes nothing. An inner array is one
 * quoted element.
 */
public final class ArrayTexts {

    private ArrayTexts() {}

    public static String print(List<@Nullable String> elements) {
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (String element : elements) {
            text.add(
                    element == null
                            ? "null"
                            : '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"');
        }
        return text.toString();
    }

    public static List<@Nullable String> read(String text) {
        List<@Nullable String> elements = new ArrayList<>();
        int end = text.length() - 1;
        int at = 1;
        while (at < end) {
            if (text.startsWith("null", at)) {
                elements.add(null);
                at += "null".length();
            } else {
                StringBuilder element = new StringBuilder();
                for (at++; at < end && text.charAt(at) != '"'; at++) {
                    at += text.charAt(at) == '\\' ? 1 : 0;
                    element.append(text.charAt(at));
                }
                elements.add(element.toString());
                at++;
            }
            at += ", ".length();
        }
        if (!print(elements).equals(text)) {
            throw new EvaluationException("an array is written as [\"a\", null]");
        }
        return elements;
    }
}

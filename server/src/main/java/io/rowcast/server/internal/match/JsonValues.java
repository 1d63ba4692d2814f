package io.rowcast.server.internal.match;

import static io.rowcast.server.internal.match.SavedText.END;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * JSON messages in any layout: one a line, pretty-printed, run together, or the elements of arrays. It only finds their
 * ends, and leaves the rest to the parser.
 */
final class JsonValues implements Messages {

    private final SavedText text;
    private final int maxBytes;
    private long line = 1;
    private boolean inArray;

    JsonValues(SavedText text, int maxBytes) {
        this.text = text;
        this.maxBytes = maxBytes;
    }

    @Override
    public @Nullable ByteBuffer next() throws IOException {
        while (true) {
            int first = text.skipSpace();
            if (first == END) {
                if (inArray) {
                    throw new BadInput("the input ends before its array does");
                }
                return null;
            }
            line = text.line();
            if (first == '{' || first == 'n') {
                return text.toUtf8(first == '{' ? object() : tombstone());
            }
            if (first == (inArray ? ']' : '[')) {
                inArray = !inArray;
            } else if (first != ',') {
                throw notJson();
            }
            text.take();
        }
    }

    @Override
    public long line() {
        return line;
    }

    private StringBuilder object() throws IOException {
        StringBuilder units = new StringBuilder();
        int depth = 0;
        boolean inString = false;
        boolean escaped = false;
        do {
            int unit = text.take();
            if (unit == END || (inString && unit == '\n')) {
                throw new BadInput(
                        unit == END ? "the input ends before this message does" : "a string is cut by a line break");
            }
            if (units.append((char) unit).length() > maxBytes) {
                throw BadInput.tooLarge(maxBytes);
            }
            if (inString) {
                inString = escaped || unit != '"';
                escaped = !escaped && unit == '\\';
            } else {
                inString = unit == '"';
                depth += unit == '{' ? 1 : unit == '}' ? -1 : 0;
            }
        } while (depth > 0);
        return units;
    }

    private StringBuilder tombstone() throws IOException {
        StringBuilder units = new StringBuilder("null");
        for (int i = 0; i < units.length(); i++) {
            if (text.take() != units.charAt(i)) {
                throw notJson();
            }
        }
        return units;
    }

    private static BadInput notJson() {
        return new BadInput(
                "a JSON message must start here, with '{'. Check --format. With psql, use -At and select only the data");
    }
}

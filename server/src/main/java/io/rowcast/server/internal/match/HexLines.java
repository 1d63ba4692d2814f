package io.rowcast.server.internal.match;

import static io.rowcast.server.internal.match.SavedText.END;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Binary messages in hex, one a line. Each may start with psql's {@code \x}, or with COPY's {@code \\x}. */
final class HexLines implements Messages {

    private final SavedText text;
    private final int maxBytes;
    private long line = 1;

    HexLines(SavedText text, int maxBytes) {
        this.text = text;
        this.maxBytes = maxBytes;
    }

    @Override
    public @Nullable ByteBuffer next() throws IOException {
        if (text.skipSpace() == END) {
            return null;
        }
        line = text.line();
        skipPrefix();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int unit = text.take(); unit != '\n' && unit != '\r' && unit != END; unit = text.take()) {
            if (unit != ' ' && unit != '\t') {
                if (bytes.size() == maxBytes) {
                    throw BadInput.tooLarge(maxBytes);
                }
                bytes.write(digit(unit) << 4 | digit(text.take()));
            }
        }
        return ByteBuffer.wrap(bytes.toByteArray());
    }

    @Override
    public long line() {
        return line;
    }

    private void skipPrefix() throws IOException {
        if (text.peek() == '\\') {
            text.take();
            if (text.peek() == '\\') {
                text.take();
            }
            if (Character.toLowerCase(text.take()) != 'x') {
                throw notHex();
            }
        }
    }

    private static int digit(int unit) {
        if (!HexFormat.isHexDigit(unit)) {
            throw notHex();
        }
        return HexFormat.fromHexDigit(unit);
    }

    private static BadInput notHex() {
        return new BadInput(
                "a line must be pairs of hex digits. Check --format. With psql, use -At and select only the data");
    }
}

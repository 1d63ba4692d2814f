package io.rowcast.server.internal.match;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.function.LongConsumer;

/**
 * A file in UTF-8, or in UTF-16 with its byte-order mark. It is read as code units, which is enough to find where messages
 * end. Each is decoded by itself, so that an error has its line.
 */
final class SavedText {

    static final int END = -1;

    private static final int MAX_WHOLE_FILE = 256 << 20;

    private final InputStream in;
    private final LongConsumer beforeRead;
    private final byte[] buffer = new byte[1 << 16];
    private int at;
    private int limit;
    private boolean ended;
    private long bytesRead;
    private long line = 1;
    private Charset charset = UTF_8;
    private boolean started;
    private int current;
    private boolean peeked;

    /** @param beforeRead gets the bytes so far, before each read that may wait */
    SavedText(InputStream in, LongConsumer beforeRead) {
        this.in = in;
        this.beforeRead = beforeRead;
    }

    long line() {
        return line;
    }

    int peek() throws IOException {
        if (!peeked) {
            current = started ? unit() : first();
            peeked = true;
        }
        return current;
    }

    int take() throws IOException {
        int unit = peek();
        peeked = false;
        line += unit == '\n' ? 1 : 0;
        return unit;
    }

    /** Moves to the next unit that is not white space, and returns it. */
    int skipSpace() throws IOException {
        while (peek() == ' ' || peek() == '\t' || peek() == '\r' || peek() == '\n') {
            take();
        }
        return peek();
    }

    /** Units that were taken, as UTF-8. */
    ByteBuffer toUtf8(StringBuilder units) {
        try {
            if (!charset.equals(UTF_8)) {
                return UTF_8.newEncoder().encode(CharBuffer.wrap(units));
            }
            byte[] bytes = new byte[units.length()];
            int all = 0;
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = (byte) units.charAt(i);
                all |= bytes[i];
            }
            if (all < 0) {
                UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes));
            }
            return ByteBuffer.wrap(bytes);
        } catch (CharacterCodingException e) {
            throw new BadInput("the text is not " + charset + ". Save the file as UTF-8");
        }
    }

    String readAll() throws IOException {
        StringBuilder units = new StringBuilder();
        while (peek() != END) {
            if (units.append((char) take()).length() > MAX_WHOLE_FILE) {
                throw new BadInput("it is larger than 256 MiB");
            }
        }
        return UTF_8.decode(toUtf8(units)).toString();
    }

    private int first() throws IOException {
        started = true;
        int first = unit();
        if (first != 0xEF && first != 0xFF && first != 0xFE) {
            return first;
        }
        int mark = first << 8 | nextByte();
        if (mark == 0xFFFE || mark == 0xFEFF) {
            charset = mark == 0xFFFE ? UTF_16LE : UTF_16BE;
        } else if (mark != 0xEFBB || nextByte() != 0xBF) {
            throw new BadInput("the text is not UTF-8. Save the file as UTF-8");
        }
        return unit();
    }

    private int unit() throws IOException {
        int unit = nextByte();
        if (unit != END && !charset.equals(UTF_8)) {
            int second = nextByte();
            if (second == END) {
                throw new BadInput("the file ends in the middle of a character");
            }
            unit = charset.equals(UTF_16LE) ? second << 8 | unit : unit << 8 | second;
        }
        if (unit == 0) {
            throw new BadInput(
                    "it has a zero byte, so it is binary, or UTF-16 without a byte-order mark. Save it as UTF-8");
        }
        return unit;
    }

    private int nextByte() throws IOException {
        while (at == limit && !ended) {
            beforeRead.accept(bytesRead);
            int count = in.read(buffer);
            ended = count < 0;
            at = 0;
            limit = Math.max(count, 0);
            bytesRead += limit;
        }
        return ended ? END : buffer[at++] & 0xff;
    }
}

package io.rowcast.cdc;

import static io.rowcast.cdc.StreamParser.malformed;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;

/** A cursor over one binary message after another, which checks every length. It copies only a buffer without an array. */
final class MessageBytes {

    private static final int LARGEST_KEPT_COPY = 1 << 16;
    private static final byte[] NONE = {};

    private byte[] copy = NONE;
    private byte[] bytes = NONE;
    private int start;
    private int at;
    private int end;

    @SuppressWarnings("ByteBufferBackingArray") // The offset is added.
    void open(ByteBuffer message) {
        int length = message.remaining();
        if (message.hasArray()) {
            bytes = message.array();
            start = message.arrayOffset() + message.position();
        } else {
            bytes = copy.length < length ? new byte[length] : copy;
            copy = bytes.length <= LARGEST_KEPT_COPY ? bytes : copy;
            message.get(message.position(), bytes, 0, length);
            start = 0;
        }
        at = start;
        end = start + length;
    }

    void close() {
        bytes = NONE;
    }

    /** How many bytes have been read. */
    int offset() {
        return at - start;
    }

    int remaining() {
        return end - at;
    }

    int int8() {
        return bytes[skip(1)] & 0xff;
    }

    short int16() {
        return (short) number(2);
    }

    int int32() {
        return (int) number(4);
    }

    long int64() {
        return number(8);
    }

    /** A length, which the rest of the message must have room for. */
    int length() {
        return checked(int32());
    }

    /** Moves past that many bytes, and returns where they start. */
    int skip(int length) {
        int from = at;
        at += checked(length);
        return from;
    }

    byte[] bytes(int length) {
        int from = skip(length);
        return Arrays.copyOfRange(bytes, from, at);
    }

    /** A string that ends with a zero byte. */
    String name() {
        int length = 0;
        while (at + length < end && bytes[at + length] != 0) {
            length++;
        }
        String name = text(length);
        skip(1);
        return name;
    }

    String text(int length) {
        int from = skip(length);
        String text = new String(bytes, from, length, UTF_8);
        // Only a text with the replacement character can have been malformed.
        if (text.indexOf('\uFFFD') >= 0) {
            try {
                UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, from, length));
            } catch (CharacterCodingException e) {
                throw malformed("a text is not UTF-8. Set client_encoding to UTF8");
            }
        }
        return text;
    }

    /** Reads up to 18 digits and their sign without making a string. Any other text is left unread, and gives the fallback. */
    long digits(int length, long fallback) {
        int last = at + checked(length);
        int first = length > 0 && bytes[at] == '-' ? at + 1 : at;
        if (first == last || last - first > 18) {
            return fallback;
        }
        long value = 0;
        for (int i = first; i < last; i++) {
            int digit = bytes[i] - '0';
            if (digit < 0 || digit > 9) {
                return fallback;
            }
            value = value * 10 + digit;
        }
        boolean negative = first > at;
        at = last;
        return negative ? -value : value;
    }

    private long number(int size) {
        long value = 0;
        for (int i = skip(size); i < at; i++) {
            value = value << 8 | (bytes[i] & 0xff);
        }
        return value;
    }

    private int checked(int length) {
        if (length < 0) {
            throw malformed("a length is negative");
        }
        if (length > end - at) {
            throw malformed("it ends " + (length - (end - at)) + " bytes too early");
        }
        return length;
    }
}

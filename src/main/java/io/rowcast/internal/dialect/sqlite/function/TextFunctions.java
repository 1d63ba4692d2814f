package io.rowcast.internal.dialect.sqlite.function;

import io.rowcast.internal.dialect.common.TextSearch;
import io.rowcast.internal.dialect.sqlite.value.Texts;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Functions that count the characters of a text, and the bytes of a blob. */
record TextFunctions(Texts texts) {

    long length(Object value) {
        if (value instanceof byte[] bytes) {
            return bytes.length;
        }
        String text = Texts.beforeNul(texts.of(value));
        return text.codePointCount(0, text.length());
    }

    /** Positions count from 1, or from the end if negative. A negative length takes what lies before. */
    @Nullable
    Object substring(Object value, long position, long count) {
        long size = length(value);
        long most = Integer.MAX_VALUE;
        long start = position < 0 ? size + position : position - 1;
        long other = BigInteger.valueOf(start)
                .add(BigInteger.valueOf(count))
                .max(BigInteger.ZERO)
                .min(BigInteger.valueOf(most))
                .longValue();
        int from = (int) Math.max(0, Math.min(size, Math.min(start, other)));
        int to = (int) Math.max(0, Math.min(size, Math.max(start, other)));
        if (value instanceof byte[] bytes) {
            return size == 0 ? null : Arrays.copyOfRange(bytes, from, to);
        }
        String text = texts.of(value);
        return text.substring(text.offsetByCodePoints(0, from), text.offsetByCodePoints(0, to));
    }

    long position(Object value, Object sought) {
        if (value instanceof byte[] bytes && sought instanceof byte[] part) {
            return indexOf(
                            new String(bytes, StandardCharsets.ISO_8859_1),
                            new String(part, StandardCharsets.ISO_8859_1))
                    + 1L;
        }
        String text = texts.of(value);
        int index = indexOf(text, texts.of(sought));
        return index < 0 ? 0 : text.codePointCount(0, index) + 1L;
    }

    String trim(Object value, Object characters, boolean leading, boolean trailing) {
        Set<Integer> unwanted =
                Texts.beforeNul(texts.of(characters)).codePoints().boxed().collect(Collectors.toSet());
        String text = texts.of(value);
        int start = 0;
        int end = text.length();
        while (leading && start < end && unwanted.contains(text.codePointAt(start))) {
            start = text.offsetByCodePoints(start, 1);
        }
        while (trailing && start < end && unwanted.contains(text.codePointBefore(end))) {
            end = text.offsetByCodePoints(end, -1);
        }
        return text.substring(start, end);
    }

    /** With nothing to look for, even a NULL replacement leaves the text. */
    @Nullable
    String replace(@Nullable Object value, @Nullable Object sought, @Nullable Object replacement) {
        if (value == null || sought == null) {
            return null;
        }
        String part = texts.of(sought);
        if (Texts.beforeNul(part).isEmpty()) {
            return texts.of(value);
        }
        return replacement == null ? null : texts.of(value).replace(part, texts.of(replacement));
    }

    private static int indexOf(String text, String part) {
        return part.isEmpty() ? 0 : new TextSearch(part).indexIn(text, 0);
    }
}

package io.rowcast.internal.vm;

import io.rowcast.internal.type.Cells;
import io.rowcast.internal.type.Sizes;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.Words;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values of a program's parameters. A word type's value is in {@code words} and any other in {@code
 * objects}, at the parameter's number. Each array ends at its last entry, because an engine holds a million of these.
 */
public class Binds {

    private static final long[] NO_WORDS = {};
    private static final Object[] NO_OBJECTS = {};

    public static final Binds NONE = new Binds(NO_WORDS, NO_OBJECTS);

    private final long[] words;

    /** Also holds {@link Absent#NULL} or a {@link Doubt} for a parameter of any type that has no value. */
    private final @Nullable Object[] objects;

    private Binds(long[] words, @Nullable Object[] objects) {
        this.words = words;
        this.objects = objects;
    }

    /** For a subclass that saves an object by being its own binds. */
    protected Binds(Binds values) {
        this(values.words, values.objects);
    }

    /**
     * Unboxes values.
     *
     * @param values for each type, a value, null or a {@link Doubt}
     */
    public static Binds of(List<SqlType> types, @Nullable Object[] values) {
        long[] words = NO_WORDS;
        @Nullable Object[] objects = NO_OBJECTS;
        for (int i = values.length - 1; i >= 0; i--) {
            Object value = values[i];
            SqlType type = types.get(i);
            if (value != null && !(value instanceof Doubt) && type.kind().isWord()) {
                words = words.length == 0 ? new long[i + 1] : words;
                words[i] = type.kind().isInteger() ? ((Number) value).longValue() : Words.of(type, value);
            } else {
                objects = objects.length == 0 ? new Object[i + 1] : objects;
                objects[i] = value == null ? Absent.NULL : value;
            }
        }
        return new Binds(words, objects);
    }

    public final long word(int parameter) {
        return words[parameter];
    }

    /** The value of a parameter that has one and is not of a word type. */
    public final Object object(int parameter) {
        return Objects.requireNonNull(objects[parameter]);
    }

    public final boolean isNull(int parameter) {
        return parameter < objects.length && objects[parameter] == Absent.NULL;
    }

    /** Why the constant expression behind a parameter has no value, if it failed. */
    public final @Nullable Doubt failure(int parameter) {
        return parameter < objects.length && objects[parameter] instanceof Doubt doubt ? doubt : null;
    }

    /** These parameters, numbered from 0. */
    public final Binds slice(int first, int count) {
        return new Binds(
                first < words.length ? Arrays.copyOfRange(words, first, first + count) : new long[count],
                first < objects.length ? Arrays.copyOfRange(objects, first, first + count) : new Object[count]);
    }

    final long size() {
        long size = 0;
        for (Object value : objects) {
            size += Sizes.of(value);
        }
        return size;
    }

    public final boolean sameValues(Binds other) {
        return Arrays.equals(words, other.words) && Cells.sameAll(objects, other.objects);
    }

    public final int hashOfValues() {
        long hash = Cells.hashAll(objects);
        for (long word : words) {
            hash = (hash + word) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 32;
        }
        return (int) hash;
    }

    private enum Absent {
        NULL
    }
}

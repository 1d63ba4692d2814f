package io.rowcast.cdc;

import static io.rowcast.cdc.StreamParser.malformed;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An object whose members are checked as they are taken. One that is null counts as absent, except to {@link #has}. */
record JsonObject(Map<String, @Nullable Object> members) {

    static JsonObject of(@Nullable Object value, String subject) {
        if (value instanceof JsonObject object) {
            return object;
        }
        throw malformed(subject + " is not an object");
    }

    boolean has(String name) {
        return members.containsKey(name);
    }

    @Nullable
    Object get(String name) {
        return members.get(name);
    }

    String text(String name) {
        return required(name, optionalText(name));
    }

    @Nullable
    String optionalText(String name) {
        return as(String.class, name, "a string");
    }

    JsonObject object(String name) {
        return required(name, optionalObject(name));
    }

    @Nullable
    JsonObject optionalObject(String name) {
        return as(JsonObject.class, name, "an object");
    }

    List<?> array(String name) {
        return required(name, optionalArray(name));
    }

    @Nullable
    List<?> optionalArray(String name) {
        return as(List.class, name, "an array");
    }

    /** A whole number that is not negative. */
    long count(String name, long absent) {
        JsonNumber number = as(JsonNumber.class, name, "a number");
        if (number == null) {
            return absent;
        }
        long count = number.whole("'" + name + "'");
        if (count < 0) {
            throw malformed("'" + name + "' is negative");
        }
        return count;
    }

    private <T> @Nullable T as(Class<T> type, String name, String expected) {
        Object value = members.get(name);
        if (value != null && !type.isInstance(value)) {
            throw malformed("'" + name + "' is not " + expected);
        }
        return type.cast(value);
    }

    private static <T> T required(String name, @Nullable T value) {
        if (value == null) {
            throw malformed("it lacks '" + name + "'");
        }
        return value;
    }
}

package io.rowcast.internal.totals;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Goes through a row of totals from the database, and refuses one that is malformed without quoting it. */
final class ReadRow {

    /** More than a database's longest number, and short enough to parse quickly. */
    private static final int MAX_NUMBER_LENGTH = 150_000;

    private static final Pattern NUMBER = Pattern.compile("-?[0-9]++(\\.[0-9]++)?");

    private final @Nullable String[] texts;
    private final @Nullable Object[] held;
    private final long rows;
    private int position;

    /** @param room how many more rows the group can count */
    ReadRow(@Nullable String[] texts, @Nullable Object[] held, int keys, int columns, long room) {
        if (texts.length != columns) {
            throw ErrorCode.INVALID_VALUE.exception(
                    "a row of totals has " + texts.length + " columns, but its query has " + columns);
        }
        this.texts = texts;
        this.held = held;
        this.position = keys + held.length;
        this.rows = nextWhole(keys == 0 ? 0 : 1, room, "a count of rows");
    }

    /** How many input rows it stands for. */
    long rows() {
        return rows;
    }

    /** One of the values after its keys, which all its rows have. */
    @Nullable
    Object held(int place) {
        return held[place];
    }

    @Nullable
    String peek() {
        return texts[position];
    }

    @Nullable
    String next() {
        return texts[position++];
    }

    /** Takes a class that is the one value of all the rows, if that comes next. */
    <T> @Nullable T nextValue(Function<String, T> parser) {
        String text = peek();
        if (text == null || !text.startsWith("=")) {
            return null;
        }
        position++;
        try {
            if (text.length() <= MAX_NUMBER_LENGTH) {
                return parser.apply(text.substring(1));
            }
        } catch (NumberFormatException quotesTheText) {
            throw malformed("a number");
        }
        throw malformed("a number");
    }

    void skip(int columns) {
        position += columns;
    }

    /** A count of values, which with those that are counted already cannot be more than the rows. */
    long nextCount(long counted) {
        return nextWhole(0, rows - counted, "a count of values");
    }

    long nextWhole(long least, long most, String what) {
        try {
            long number = Long.parseLong(Objects.requireNonNullElse(next(), ""));
            if (number >= least && number <= most) {
                return number;
            }
        } catch (NumberFormatException quotesTheText) {
            throw malformed(what);
        }
        throw malformed(what);
    }

    BigDecimal nextNumber() {
        String text = next();
        if (text == null
                || text.length() > MAX_NUMBER_LENGTH
                || !NUMBER.matcher(text).matches()) {
            throw malformed("a sum");
        }
        return new BigDecimal(text);
    }

    BigInteger nextSquares() {
        BigInteger squares = nextNumber().unscaledValue();
        if (squares.signum() < 0) {
            throw malformed("a sum of squares");
        }
        return squares;
    }

    /** For the column that was read last. */
    RowcastException malformed(String expected) {
        return ErrorCode.INVALID_VALUE.exception("column " + position + " of a row of totals is not " + expected);
    }
}

package io.rowcast.internal.dialect.sqlite.function;

import io.rowcast.internal.dialect.common.Ascii;
import io.rowcast.internal.dialect.sqlite.value.Numbers;
import io.rowcast.internal.dialect.sqlite.value.SqliteValues;
import io.rowcast.internal.dialect.sqlite.value.Texts;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.Sizes;
import io.rowcast.internal.type.SqlType;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The operators and functions that depend on no collation, by name and number of operands. Immutable. */
public final class Functions {

    private final Map<String, Routine> routines = new HashMap<>();
    private final Texts texts;

    public Functions(Texts texts) {
        this.texts = texts;
        addOperators();
        addOfNumbers();
        addOfTexts();
        withNulls("typeof", 1, x -> storageClass(x[0]));
    }

    /** Null unless the engine reproduces it. */
    public @Nullable Routine find(String name, int operands) {
        return routines.get(name + "/" + operands);
    }

    /** One on values of any class. */
    public static Routine routine(String name, int operands, SqlType result, Routine.OnValues body) {
        return new Routine(name, Collections.nCopies(operands, SqliteValues.ANY), result, body);
    }

    private void addOperators() {
        add("+", 2, x -> Arithmetic.apply(x[0], x[1], Math::addExact, Double::sum));
        add("-", 2, x -> Arithmetic.apply(x[0], x[1], Math::subtractExact, (a, b) -> a - b));
        add("-", 1, x -> Arithmetic.apply(0L, x[0], Math::subtractExact, (a, b) -> a - b));
        add("*", 2, x -> Arithmetic.apply(x[0], x[1], Math::multiplyExact, (a, b) -> a * b));
        add("/", 2, x -> Arithmetic.divide(x[0], x[1]));
        add("%", 2, x -> Arithmetic.remainder(x[0], x[1]));
        add("~", 1, x -> ~Numbers.integer(x[0]));
        add("&", 2, x -> Numbers.integer(x[0]) & Numbers.integer(x[1]));
        add("|", 2, x -> Numbers.integer(x[0]) | Numbers.integer(x[1]));
        add("<<", 2, x -> Arithmetic.shift(Numbers.integer(x[0]), Numbers.integer(x[1]), true));
        add(">>", 2, x -> Arithmetic.shift(Numbers.integer(x[0]), Numbers.integer(x[1]), false));
        add("||", 2, x -> texts.of(x[0]) + texts.of(x[1]));
    }

    private void addOfNumbers() {
        add("abs", 1, x -> Arithmetic.abs(x[0]));
        add("floor", 1, x -> Arithmetic.whole(x[0], Math::floor));
        add("ceil", 1, x -> Arithmetic.whole(x[0], Math::ceil));
        add("ceiling", 1, x -> Arithmetic.whole(x[0], Math::ceil));
        add("sign", 1, x -> Arithmetic.sign(x[0]));
        add("mod", 2, x -> Arithmetic.modulo(x[0], x[1]));
        add("round", 1, x -> Arithmetic.round(Numbers.real(x[0]), 0));
        add("round", 2, x -> Arithmetic.round(Numbers.real(x[0]), Numbers.integer(x[1])));
    }

    private void addOfTexts() {
        TextFunctions text = new TextFunctions(texts);
        add("length", 1, x -> text.length(x[0]));
        add("lower", 1, x -> Ascii.lower(texts.of(x[0])));
        add("upper", 1, x -> Ascii.upper(texts.of(x[0])));
        add("instr", 2, x -> text.position(x[0], x[1]));
        for (String name : List.of("substr", "substring")) {
            add(name, 2, x -> text.substring(x[0], Numbers.integer(x[1]), Integer.MAX_VALUE));
            add(name, 3, x -> text.substring(x[0], Numbers.integer(x[1]), Numbers.integer(x[2])));
        }
        for (String name : List.of("trim", "ltrim", "rtrim")) {
            boolean leading = !name.equals("rtrim");
            boolean trailing = !name.equals("ltrim");
            add(name, 1, x -> text.trim(x[0], " ", leading, trailing));
            add(name, 2, x -> text.trim(x[0], x[1], leading, trailing));
        }
        withNulls("replace", 3, x -> text.replace(x[0], x[1], x[2]));
        withNulls("hex", 1, x -> hex(x[0]));
        add("glob", 2, x -> Patterns.glob(texts.of(x[0]), texts.of(x[1])) ? 1L : 0L);
        costs("glob", 2, x -> Sizes.of(x[0]) * Sizes.of(x[1]));
        costs("replace", 3, x -> Sizes.of(x[0]) * Math.max(Sizes.of(x[1]), Sizes.of(x[2])));
    }

    private String hex(@Nullable Object value) {
        return value == null ? "" : HexFormat.of().withUpperCase().formatHex(texts.bytes(value));
    }

    private static String storageClass(@Nullable Object value) {
        if (value instanceof Number) {
            return value instanceof Long ? "integer" : "real";
        }
        return value == null ? "null" : value instanceof String ? "text" : "blob";
    }

    private void add(String name, int operands, Routine.OnValues body) {
        routines.put(name + "/" + operands, routine(name, operands, SqliteValues.ANY, body));
    }

    private void withNulls(String name, int operands, Routine.NullAware body) {
        routines.put(
                name + "/" + operands,
                new Routine(name, Collections.nCopies(operands, SqliteValues.ANY), SqliteValues.ANY, body));
    }

    private void costs(String name, int operands, Routine.Cost cost) {
        routines.computeIfPresent(
                name + "/" + operands,
                (key, own) -> new Routine(name, own.parameters(), own.result(), own.body(), cost));
    }
}

package io.rowcast.internal.dialect.postgres.function;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;

/** Overloads by name. An operator is listed under its symbol, and a prefix operator has one parameter. */
public final class FunctionTable {

    private final Map<String, List<Routine>> overloads = new HashMap<>();
    private final Set<Routine> notReproduced = new HashSet<>();
    private final Map<Parameter, Consumer<Object>> restrictions = new HashMap<>();
    private final Set<Parameter> constantOnly = new HashSet<>();

    /** The database may have an answer that is not known here. It refuses a constant, and fails a row. */
    static RowcastException notReproducedFor(String what) {
        return ErrorCode.NEEDS_REREAD.exception("Rowcast does not reproduce " + what);
    }

    public List<Routine> overloads(String name) {
        return overloads.getOrDefault(name, List.of());
    }

    /** False for an overload that is listed only so that a call does not resolve to another one. */
    public boolean isReproduced(Routine routine) {
        return !notReproduced.contains(routine);
    }

    /**
     * Checks an argument that is known before any row is, such as a zone's name or a {@code to_char} pattern.
     *
     * @throws RowcastException with {@code NEEDS_REREAD}, if the overload is not reproduced for this value
     */
    public void checkConstant(Routine routine, int position, Object value) {
        Consumer<Object> check = restrictions.get(new Parameter(routine.name(), routine.parameters(), position));
        if (check != null) {
            check.accept(value);
        }
    }

    /** Whether so few values of this parameter are reproduced that a row must not supply it. */
    public boolean needsConstant(Routine routine, int position) {
        return constantOnly.contains(new Parameter(routine.name(), routine.parameters(), position));
    }

    /** Whether {@link #checkConstant} can refuse a value of this parameter. */
    public boolean isRestricted(Routine routine, int position) {
        return restrictions.containsKey(new Parameter(routine.name(), routine.parameters(), position));
    }

    /** Every overload, in no order. */
    List<Routine> all() {
        return overloads.values().stream().flatMap(List::stream).toList();
    }

    void notReproduced(String name, List<SqlType> parameters, SqlType result) {
        Routine routine = new Routine(name, parameters, result, (Routine.OnValues) arguments -> {
            throw notReproducedFor(name);
        });
        notReproduced.add(routine);
        add(routine);
    }

    /** Gives {@link #checkConstant} a check, which throws {@link #notReproducedFor}. */
    void restrict(String name, List<SqlType> parameters, int position, Consumer<Object> check) {
        restrictions.put(new Parameter(name, parameters, position), check);
    }

    void requireConstant(String name, List<SqlType> parameters, int position) {
        constantOnly.add(new Parameter(name, parameters, position));
    }

    /** Lists an operator on two different types in both orders. */
    void commutative(String name, SqlType first, SqlType second, SqlType result, BinaryOperator<Object> body) {
        values(name, List.of(first, second), result, both -> body.apply(both[0], both[1]));
        values(name, List.of(second, first), result, both -> body.apply(both[1], both[0]));
    }

    void word(String name, SqlType operand, SqlType result, Routine.OnWord body) {
        add(new Routine(name, List.of(operand), result, body));
    }

    void words(String name, SqlType left, SqlType right, SqlType result, Routine.OnWords body) {
        add(new Routine(name, List.of(left, right), result, body));
    }

    void values(String name, List<SqlType> parameters, SqlType result, Routine.OnValues body) {
        add(new Routine(name, parameters, result, body));
    }

    /** For a routine that does more than go through each argument once. */
    void values(String name, List<SqlType> parameters, SqlType result, Routine.OnValues body, Routine.Cost cost) {
        add(new Routine(name, parameters, result, body, cost));
    }

    void add(Routine routine) {
        overloads.computeIfAbsent(routine.name(), name -> new ArrayList<>()).add(routine);
    }

    private record Parameter(String name, List<SqlType> parameters, int position) {}
}

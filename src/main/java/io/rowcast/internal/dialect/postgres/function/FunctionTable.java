package io.rowcast.internal.dialect.postgres.function;

import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Overloads by name. An operator is listed under its symbol, and a prefix operator has one parameter. */
public final class FunctionTable {

    private final Map<String, List<Routine>> overloads = new HashMap<>();

    public List<Routine> overloads(String name) {
        return overloads.getOrDefault(name, List.of());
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

    void add(Routine routine) {
        overloads.computeIfAbsent(routine.name(), name -> new ArrayList<>()).add(routine);
    }
}

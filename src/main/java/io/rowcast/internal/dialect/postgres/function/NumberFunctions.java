package io.rowcast.internal.dialect.postgres.function;

import static io.rowcast.internal.type.SqlType.DOUBLE;
import static io.rowcast.internal.type.SqlType.NUMERIC;

import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlType;
import java.util.List;

/** Arithmetic and the mathematical functions. */
public final class NumberFunctions {

    private NumberFunctions() {}

    public static void addTo(FunctionTable table, int majorVersion) {
        IntegerFunctions.addTo(table);
        FloatFunctions.addTo(table);
        NumericFunctions.addTo(table);
        new Powers(majorVersion).addTo(table);
        // Their last digit depends on the server's C library for floats, and on its version for numerics.
        for (SqlType type : List.of(DOUBLE, NUMERIC)) {
            for (String name : List.of("exp", "ln", "log", "log10")) {
                table.notReproduced(name, List.of(type), type);
            }
        }
        table.notReproduced("log", List.of(NUMERIC, NUMERIC), NUMERIC);
    }

    static EvaluationException divisionByZero() {
        return new EvaluationException("division by zero");
    }
}

package io.rowcast.internal.dialect.postgres.function;

import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The functions that take any number of arguments and pass over NULLs. Each call gets a routine for its own types. */
public final class VariadicFunctions {

    private VariadicFunctions() {}

    /** GREATEST or LEAST. Of values that compare as equal, the first wins. */
    public static Routine extreme(boolean greatest, SqlType type, int count, Ordering ordering) {
        Comparator<Object> order = greatest ? ordering : ordering.reversed();
        Routine.NullAware body = arguments -> {
            Object best = null;
            for (Object argument : arguments) {
                if (argument != null && (best == null || order.compare(argument, best) > 0)) {
                    best = argument;
                }
            }
            return best;
        };
        return new Routine(greatest ? "greatest" : "least", Collections.nCopies(count, type), type, body);
    }

    /** {@code concat}, or {@code concat_ws} with its separator first. Values are printed, which is not always a cast. */
    public static Routine concat(boolean separated, List<SqlType> types, ValueRules values) {
        Routine.NullAware body = arguments -> {
            String separator = separated ? (String) arguments[0] : "";
            if (separator == null) {
                return null;
            }
            List<String> parts = new ArrayList<>();
            for (int i = separated ? 1 : 0; i < types.size(); i++) {
                Object argument = arguments[i];
                if (argument != null) {
                    parts.add(values.format(types.get(i), argument));
                }
            }
            return TextFunctions.join(separator, parts);
        };
        return new Routine(separated ? "concat_ws" : "concat", types, SqlType.TEXT, body);
    }
}

package io.rowcast.internal.dialect.postgres.typing;

import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Picks among the overloads of a function or operator, by the rules of the manual's chapter on type conversion. */
final class Overloads {

    private final Conversions conversions;

    Overloads(Conversions conversions) {
        this.conversions = conversions;
    }

    /** The best overloads: none if none fits, and several if the call is ambiguous. */
    List<Routine> best(List<Routine> overloads, List<SqlType> arguments, boolean operator) {
        List<Routine> fitting = accepting(overloads, arguments);
        List<SqlType> known = arguments.stream()
                .filter(type -> type.kind() != TypeKind.UNKNOWN)
                .toList();
        List<SqlType> assumed = known.stream().map(SqlType::name).distinct().count() == 1
                ? Collections.nCopies(arguments.size(), known.get(0))
                : arguments;
        if (operator) {
            List<Routine> exact = fitting.stream()
                    .filter(routine -> count(routine, assumed, Conversions::same) == assumed.size())
                    .toList();
            if (!exact.isEmpty()) {
                return exact;
            }
        }
        List<Routine> best = keepHighest(fitting, routine -> count(routine, arguments, Conversions::same));
        best = keepHighest(best, routine -> count(routine, arguments, Overloads::isExactOrPreferred));
        best = narrowByUntypedArguments(best, arguments);
        List<Routine> lastResort = best.size() > 1 ? accepting(best, assumed) : best;
        return lastResort.size() == 1 ? lastResort : best;
    }

    private List<Routine> accepting(List<Routine> overloads, List<SqlType> arguments) {
        return overloads.stream()
                .filter(routine -> routine.parameters().size() == arguments.size()
                        && count(routine, arguments, conversions::isImplicit) == arguments.size())
                .toList();
    }

    private static boolean isExactOrPreferred(SqlType argument, SqlType parameter) {
        return Conversions.same(argument, parameter)
                || (Conversions.isPreferred(parameter)
                        && Conversions.category(parameter) == Conversions.category(argument));
    }

    /** A string literal leans to text, else to the one category on offer; and within that, to its preferred type. */
    private static List<Routine> narrowByUntypedArguments(List<Routine> candidates, List<SqlType> arguments) {
        List<Routine> kept = new ArrayList<>(candidates);
        for (int i = 0; i < arguments.size() && candidates.size() > 1; i++) {
            if (arguments.get(i).kind() != TypeKind.UNKNOWN) {
                continue;
            }
            int position = i;
            Map<Conversions.Category, List<SqlType>> offered = candidates.stream()
                    .map(routine -> routine.parameters().get(position))
                    .collect(Collectors.groupingBy(Conversions::category));
            List<SqlType> category =
                    offered.size() == 1 ? offered.values().iterator().next() : offered.get(Conversions.Category.STRING);
            if (category == null) {
                return candidates;
            }
            List<SqlType> favoured = keepHighest(category, type -> Conversions.isPreferred(type) ? 1 : 0);
            kept.removeIf(routine -> !favoured.contains(routine.parameters().get(position)));
        }
        return kept.isEmpty() ? candidates : kept;
    }

    private static int count(Routine routine, List<SqlType> arguments, BiPredicate<SqlType, SqlType> test) {
        return (int) IntStream.range(0, arguments.size())
                .filter(i -> test.test(arguments.get(i), routine.parameters().get(i)))
                .count();
    }

    private static <T> List<T> keepHighest(List<T> candidates, ToIntFunction<T> score) {
        int highest = candidates.stream().mapToInt(score).max().orElse(0);
        return candidates.stream()
                .filter(candidate -> score.applyAsInt(candidate) == highest)
                .toList();
    }
}

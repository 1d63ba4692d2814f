package io.rowcast.benchmarks.workload;

import java.util.Arrays;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One comparison, without its constants. */
public record Term(Field field, Operator operator, int constants) {

    static Term of(Field field, Operator operator) {
        int constants = switch (operator) {
            case IS_NULL, IS_NOT_NULL -> 0;
            case BETWEEN -> 2;
            default -> 1;
        };
        return new Term(field, operator, constants);
    }

    static Term in(Field field, int constants) {
        return new Term(field, Operator.IN, constants);
    }

    String sql(Supplier<String> nextPlaceholder) {
        Stream<String> placeholders = Stream.generate(nextPlaceholder).limit(constants);
        String operands = operator == Operator.IN
                ? placeholders.collect(Collectors.joining(", ", "(", ")"))
                : placeholders.collect(Collectors.joining(" and "));
        return (field.column() + " " + operator.sql() + " " + operands).strip();
    }

    /** The term as a lambda, with the constants that start at {@code at}. */
    Predicate<int[]> test(int[] all, int at) {
        int slot = field.slot();
        int first = constants == 0 ? 0 : all[at];
        return switch (operator) {
            case EQUAL, IS_NULL -> event -> event[slot] == first;
            case NOT_EQUAL, IS_NOT_NULL -> event -> event[slot] != first;
            case LESS -> event -> event[slot] < first;
            case GREATER -> event -> event[slot] > first;
            case AT_LEAST -> event -> event[slot] >= first;
            case BETWEEN -> {
                int last = all[at + 1];
                yield event -> event[slot] >= first && event[slot] <= last;
            }
            case IN -> {
                int[] sorted = Arrays.copyOfRange(all, at, at + constants);
                yield event -> Arrays.binarySearch(sorted, event[slot]) >= 0;
            }
        };
    }
}

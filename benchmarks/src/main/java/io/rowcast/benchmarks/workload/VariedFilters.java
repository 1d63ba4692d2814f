package io.rowcast.benchmarks.workload;

import static io.rowcast.benchmarks.workload.Field.AMOUNT;
import static io.rowcast.benchmarks.workload.Field.NOTE;
import static io.rowcast.benchmarks.workload.Field.PRIORITY;
import static io.rowcast.benchmarks.workload.Field.REGION;
import static io.rowcast.benchmarks.workload.Field.STATUS;
import static io.rowcast.benchmarks.workload.Field.TENANT_ID;
import static io.rowcast.benchmarks.workload.Field.USER_ID;
import static io.rowcast.benchmarks.workload.Operator.AT_LEAST;
import static io.rowcast.benchmarks.workload.Operator.BETWEEN;
import static io.rowcast.benchmarks.workload.Operator.EQUAL;
import static io.rowcast.benchmarks.workload.Operator.GREATER;
import static io.rowcast.benchmarks.workload.Operator.IS_NOT_NULL;
import static io.rowcast.benchmarks.workload.Operator.IS_NULL;
import static io.rowcast.benchmarks.workload.Operator.LESS;
import static io.rowcast.benchmarks.workload.Operator.NOT_EQUAL;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Draws subscriptions from 1,000 shapes, no two with the same terms. Each has a selective first clause, on keys or a
 * range of amounts, and up to three terms on other columns.
 */
final class VariedFilters {

    private static final int SHAPES = 1000;
    private static final int MOST_FURTHER_TERMS = 3;

    /** Matches an event if all subscriptions were ranges. With the keyed shapes, the whole comes near W3's 10.7. */
    private static final double RANGE_MATCHES = 36;

    private static final List<Term> AMOUNT_RANGE = List.of(Term.of(AMOUNT, BETWEEN));
    private static final List<List<Term>> KEYS = List.of(
            List.of(Term.of(USER_ID, EQUAL)),
            List.of(Term.of(TENANT_ID, EQUAL)),
            List.of(Term.in(USER_ID, 3)),
            List.of(Term.in(TENANT_ID, 2)),
            List.of(Term.of(USER_ID, EQUAL), Term.of(TENANT_ID, EQUAL)));

    /** The choices for each column. */
    private static final List<List<Term>> FURTHER = List.of(
            List.of(Term.of(STATUS, EQUAL), Term.of(STATUS, NOT_EQUAL), Term.in(STATUS, 2), Term.in(STATUS, 4)),
            List.of(Term.of(REGION, EQUAL), Term.of(REGION, NOT_EQUAL), Term.in(REGION, 6)),
            List.of(
                    Term.of(PRIORITY, EQUAL),
                    Term.of(PRIORITY, NOT_EQUAL),
                    Term.of(PRIORITY, LESS),
                    Term.of(PRIORITY, AT_LEAST),
                    Term.of(PRIORITY, BETWEEN)),
            List.of(Term.of(NOTE, IS_NULL), Term.of(NOTE, IS_NOT_NULL)),
            List.of(Term.of(AMOUNT, LESS), Term.of(AMOUNT, GREATER), Term.of(AMOUNT, AT_LEAST)));

    private final Draws draws;
    private final List<Shape> shapes;

    VariedFilters(Draws draws) {
        this.draws = draws;
        Set<List<List<Term>>> different = new LinkedHashSet<>();
        while (different.size() < SHAPES) {
            List<List<Term>> clauses = drawClauses();
            if (clauses.size() <= 1 + MOST_FURTHER_TERMS) {
                different.add(clauses);
            }
        }
        this.shapes = different.stream().map(Shape::new).toList();
    }

    Filter next() {
        Shape shape = shapes.get(draws.below(SHAPES));
        return new Filter(
                shape,
                shape.clauses().stream()
                        .flatMap(List::stream)
                        .flatMapToInt(term -> IntStream.of(constants(term, shape)))
                        .toArray());
    }

    private List<List<Term>> drawClauses() {
        boolean ranged = draws.below(2) == 0;
        List<List<Term>> clauses = new ArrayList<>();
        clauses.add(ranged ? AMOUNT_RANGE : KEYS.get(draws.below(KEYS.size())));
        for (List<Term> choices : FURTHER) {
            if (draws.below(2) == 0 && !(ranged && choices.get(0).field() == AMOUNT)) {
                clauses.add(List.of(choices.get(draws.below(choices.size()))));
            }
        }
        return clauses;
    }

    private int[] constants(Term term, Shape shape) {
        if (term.operator() != BETWEEN) {
            return draws.distinct(term.field(), term.constants());
        }
        if (term.field() != AMOUNT) {
            return draws.range(term.field(), draws.count(term.field()) / 2);
        }
        // A range is wider where the other terms let less through, so that an index cannot ignore either.
        double width = RANGE_MATCHES * Draws.AMOUNTS / draws.size();
        for (List<Term> clause : shape.clauses().subList(1, shape.clauses().size())) {
            width /= selectivity(clause.get(0));
        }
        return draws.range(AMOUNT, (int) Math.min(width, Draws.AMOUNTS / 2.0));
    }

    private double selectivity(Term term) {
        double one = 1.0 / draws.count(term.field());
        return switch (term.operator()) {
            case EQUAL, IN -> one * term.constants();
            case NOT_EQUAL -> 1 - one;
            case LESS, GREATER, AT_LEAST, BETWEEN, IS_NULL, IS_NOT_NULL -> 0.5;
        };
    }
}

package io.rowcast.benchmarks.workload;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A condition without its constants: an AND of clauses, each an OR of terms. A workload makes each shape once. */
public final class Shape {

    private final List<List<Term>> clauses;
    private final List<Field> constantFields;
    private final String query;
    private final Function<int[], Predicate<int[]>> lambda;

    /** A shape whose lambda is put together from its terms. */
    Shape(List<List<Term>> clauses) {
        this(clauses, constants -> compose(clauses, constants));
    }

    /** A shape with a lambda that is written out, as a program that scans would have it. */
    Shape(List<List<Term>> clauses, Function<int[], Predicate<int[]>> lambda) {
        this.clauses = clauses;
        this.lambda = lambda;
        this.constantFields = clauses.stream()
                .flatMap(List::stream)
                .flatMap(term -> Collections.nCopies(term.constants(), term.field()).stream())
                .toList();
        this.query = "select * from orders where " + condition(index -> "?");
    }

    static Shape allOf(Function<int[], Predicate<int[]>> lambda, Term... terms) {
        return new Shape(Stream.of(terms).map(List::of).toList(), lambda);
    }

    public List<List<Term>> clauses() {
        return clauses;
    }

    /** The field with which each constant is compared. */
    public List<Field> constantFields() {
        return constantFields;
    }

    /** Placeholder SQL. */
    public String query() {
        return query;
    }

    /** The WHERE clause, with the given text in the place of each constant. */
    public String condition(IntFunction<String> placeholder) {
        Iterator<String> placeholders =
                IntStream.range(0, constantFields.size()).mapToObj(placeholder).iterator();
        StringJoiner all = new StringJoiner(" and ");
        for (List<Term> clause : clauses) {
            StringJoiner any = clause.size() == 1 ? new StringJoiner("") : new StringJoiner(" or ", "(", ")");
            clause.forEach(term -> any.add(term.sql(placeholders::next)));
            all.add(any.toString());
        }
        return all.toString();
    }

    Predicate<int[]> test(int[] constants) {
        return lambda.apply(constants);
    }

    private static Predicate<int[]> compose(List<List<Term>> clauses, int[] constants) {
        Predicate<int[]> all = null;
        int at = 0;
        for (List<Term> clause : clauses) {
            Predicate<int[]> any = null;
            for (Term term : clause) {
                Predicate<int[]> test = term.test(constants, at);
                any = any == null ? test : any.or(test);
                at += term.constants();
            }
            all = all == null ? any : all.and(Objects.requireNonNull(any));
        }
        return Objects.requireNonNull(all);
    }
}

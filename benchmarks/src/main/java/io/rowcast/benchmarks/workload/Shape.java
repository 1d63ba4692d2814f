package io.rowcast.benchmarks.workload;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A condition without its constants: an AND of clauses, each an OR of terms. A workload makes each shape once. */
public final class Shape {

    private final List<List<Term>> clauses;
    private final List<Field> constantFields;
    private final String query;

    Shape(List<List<Term>> clauses) {
        this.clauses = clauses;
        this.constantFields = clauses.stream()
                .flatMap(List::stream)
                .flatMap(term -> Collections.nCopies(term.constants(), term.field()).stream())
                .toList();
        this.query = "select * from orders where " + condition(index -> "?");
    }

    static Shape allOf(Term... terms) {
        return new Shape(Stream.of(terms).map(List::of).toList());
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
}

package io.rowcast.internal.read;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Lets a query be described although the database has no SUM or AVG for an argument's type. Such a query is subscribed to
 * all the same, and its reads report the refusal.
 */
final class RefusedSums {

    /** In whatever language the server speaks. */
    private static final Pattern SIGNATURE = Pattern.compile("\\b(sum|avg)\\((?!unknown\\))[^,()]+\\)");

    private static final int MAX_TRIED_ALONE = 16;

    private RefusedSums() {}

    /** The sets of calls that may be to blame for a refusal: all together, then each alone, as others may be no numbers. */
    static List<Set<Token>> suspects(List<Token> query, RowcastException refusal) {
        if (!refusal.code().equals(ErrorCode.TYPE_MISMATCH.name())
                || !SIGNATURE.matcher(refusal.detail()).find()) {
            return List.of();
        }
        List<Token> calls = IntStream.range(0, query.size())
                .filter(i -> (query.get(i).is("sum") || query.get(i).is("avg"))
                        && Tokens.at(query, i + 1).is("("))
                .mapToObj(query::get)
                .toList();
        List<Set<Token>> suspects = new ArrayList<>(List.of(Set.copyOf(calls)));
        calls.stream().limit(MAX_TRIED_ALONE).forEach(call -> suspects.add(Set.of(call)));
        return suspects;
    }

    /** The query in which these calls take a number, which reads what their argument does. */
    static List<Token> overNumbers(List<Token> query, Set<Token> calls) {
        List<Token> changed = new ArrayList<>();
        Set<Integer> starts = new HashSet<>();
        Set<Integer> ends = new HashSet<>();
        for (int i = 0; i < query.size(); i++) {
            if (calls.contains(query.get(i))) {
                boolean quantified = Tokens.at(query, i + 2).is("distinct")
                        || Tokens.at(query, i + 2).is("all");
                int start = i + (quantified ? 3 : 2);
                starts.add(start);
                ends.add(Tokens.find(
                        query,
                        start,
                        at -> query.get(at).is(")") || Tokens.keyword(query, at).equals("order")));
            }
            if (starts.contains(i)) {
                changed.add(Tokens.verbatim("case when ("));
            }
            if (ends.contains(i)) {
                changed.add(Tokens.verbatim(") is null then 0.0 end"));
            }
            changed.add(query.get(i));
        }
        return changed;
    }
}

package io.rowcast.internal.read;

import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ReadSession.Calls;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.List;
import java.util.Set;

/** Finds where a query folds rows together. */
final class Aggregation {

    private static final Set<String> OF_WINDOW_FUNCTION = Set.of("over", "ignore", "respect");

    private Aggregation() {}

    /** Whether its outermost SELECT aggregates or groups, or one that a set operator joins to it. */
    static boolean isAtTopOf(List<Token> query, Calls calls, Dialect dialect) {
        int i = 0;
        while (i < query.size()) {
            String keyword = Tokens.keyword(query, i);
            if (keyword.equals("having")
                    || (keyword.equals("group") && Tokens.at(query, i + 1).is("by"))
                    || isCall(query, i, calls, dialect)) {
                return true;
            }
            i = Tokens.opensSubquery(query, i) && !isOperand(query, i) ? Tokens.after(query, i) : i + 1;
        }
        return false;
    }

    /** Whether an aggregate is called there, and not as a window function. */
    static boolean isCall(List<Token> tokens, int index, Calls calls, Dialect dialect) {
        if (!tokens.get(index).isName()
                || !Tokens.at(tokens, index + 1).is("(")
                || !calls.aggregates()
                        .contains(dialect.storedName(tokens.get(index).text()))) {
            return false;
        }
        int next = Tokens.after(tokens, index + 1);
        if (Tokens.at(tokens, next).is("filter")) {
            next = Tokens.after(tokens, next + 1);
        }
        return !OF_WINDOW_FUNCTION.contains(Tokens.keyword(tokens, next));
    }

    /** Whether the parenthesis opens the query itself, after its WITH clause if it has one, or a set operator's operand. */
    private static boolean isOperand(List<Token> query, int opening) {
        int before = opening - 1;
        while (Tokens.at(query, before).is("(")) {
            before--;
        }
        boolean quantified =
                Tokens.at(query, before).is("all") || Tokens.at(query, before).is("distinct");
        return before < 0 || query.get(before).is(")") || Select.isSetOperator(query, quantified ? before - 1 : before);
    }
}

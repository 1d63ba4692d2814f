package io.rowcast.internal.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Walks over {@link Syntax}, but not into subqueries. */
public final class SyntaxTrees {

    private SyntaxTrees() {}

    public static boolean is(Syntax syntax, Syntax.Kind kind, String text) {
        return syntax.kind() == kind && syntax.text().equals(text);
    }

    /** The operands that are expressions, and not parts of a name. */
    public static List<Syntax> values(Syntax syntax) {
        return switch (syntax.kind()) {
            case COLUMN, STAR -> List.of();
            case COLLATE -> syntax.operands().subList(0, 1);
            default -> syntax.operands();
        };
    }

    /** The same operation on other {@link #values}. */
    public static Syntax map(Syntax syntax, UnaryOperator<Syntax> replacement) {
        int count = values(syntax).size();
        List<Syntax> operands = new ArrayList<>(syntax.operands());
        operands.subList(0, count).replaceAll(replacement);
        return count == 0 ? syntax : new Syntax(syntax.kind(), syntax.text(), operands);
    }

    /** Whether it, or an expression within it, passes the test. */
    public static boolean has(Syntax syntax, Predicate<Syntax> test) {
        return test.test(syntax) || values(syntax).stream().anyMatch(value -> has(value, test));
    }
}

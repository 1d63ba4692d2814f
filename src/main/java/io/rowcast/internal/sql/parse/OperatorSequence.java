package io.rowcast.internal.sql.parse;

import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Syntax.Kind;
import io.rowcast.internal.syntax.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.operators.arithmetic.Addition;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.conditional.XorExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import org.jspecify.annotations.Nullable;

/** Lays out a run of operands and operators in written order, and groups it by the database's precedence. */
final class OperatorSequence {

    /**
     * An operand, or an operator.
     *
     * @param expression the operand, or the lower bound of a BETWEEN
     */
    private record Item(@Nullable Token operator, @Nullable Expression expression) {}

    private final SyntaxReader reader;
    private final ParserInput input;
    private final SyntaxRules rules;
    private final List<Item> items = new ArrayList<>();
    private int next;
    private boolean isLowerBound;

    OperatorSequence(Expression whole, SyntaxReader reader, ParserInput input, SyntaxRules rules) {
        this.reader = reader;
        this.input = input;
        this.rules = rules;
        // A loop, because a long chain of ORs is a tree as deep as the chain is long.
        Deque<Item> pending = new ArrayDeque<>(List.of(operand(whole)));
        while (!pending.isEmpty()) {
            Item item = pending.pop();
            List<Item> parts = item.operator() == null ? split(Objects.requireNonNull(item.expression())) : List.of();
            if (parts.isEmpty()) {
                items.add(item);
            }
            for (int i = parts.size() - 1; i >= 0; i--) {
                pending.push(parts.get(i));
            }
        }
    }

    Syntax group() {
        Syntax whole = group(0);
        if (next < items.size()) {
            throw input.unexpected(upcoming());
        }
        return whole;
    }

    private List<Item> split(Expression expression) {
        if (expression instanceof Addition joint) {
            return List.of(operand(joint.getLeftExpression()), operand(joint.getRightExpression()));
        }
        if (expression instanceof AndExpression and) {
            return infix(and, "and");
        }
        if (expression instanceof OrExpression or) {
            return infix(or, "or");
        }
        if (expression instanceof XorExpression xor) {
            return infix(xor, "xor");
        }
        if (expression instanceof LikeExpression like) {
            return infix(
                    like,
                    (like.isNot() ? "not " : "") + like.getLikeKeyWord().name().toLowerCase(Locale.ROOT));
        }
        if (expression instanceof Between between) {
            String spelling =
                    (between.isNot() ? "not " : "") + "between" + (between.isUsingSymmetric() ? " symmetric" : "");
            return List.of(
                    operand(between.getLeftExpression()),
                    operator(spelling, between.getBetweenExpressionStart()),
                    operand(between.getBetweenExpressionEnd()));
        }
        if (expression instanceof Column column && column.getTable() == null) {
            Token token = input.original(column.getColumnName());
            if (token.kind() == Token.Kind.OPERATOR) {
                return List.of(new Item(token, null));
            }
        }
        return List.of();
    }

    private static List<Item> infix(BinaryExpression expression, String spelling) {
        return List.of(
                operand(expression.getLeftExpression()),
                operator(spelling, null),
                operand(expression.getRightExpression()));
    }

    private static Item operand(Expression expression) {
        return new Item(null, expression);
    }

    private static Item operator(String spelling, @Nullable Expression lowerBound) {
        return new Item(new Token(Token.Kind.OPERATOR, spelling, 0), lowerBound);
    }

    /** Reads as far as operators bind more tightly than {@code floor}. */
    private Syntax group(int floor) {
        reader.descend();
        Syntax left = first();
        while (!left.isQuantifier() && next < items.size() && precedence(upcoming()) > floor) {
            left = extend(left, items.get(next++));
        }
        reader.ascend();
        return left;
    }

    private Syntax first() {
        Item item = items.get(next++);
        Token prefix = item.operator();
        if (prefix == null) {
            Syntax primary = reader.primary(Objects.requireNonNull(item.expression()));
            requireParenthesesIf(primary.isQuantifier());
            boolean call = item.expression() instanceof Function && primary.kind() == Kind.FUNCTION;
            return call && takes("filter") ? filtered(primary) : primary;
        }
        if (prefix.is("distinct")) {
            return Syntax.of(Kind.DISTINCT, "", group(0));
        }
        Syntax operand = group(rules.precedence(prefix.text(), true));
        if (prefix.is("not")) {
            return Syntax.of(Kind.NOT, "", operand);
        }
        if (prefix.is("-") && operand.kind() == Kind.NUMBER) {
            // The sign is part of the literal, so that the smallest integer is an integer.
            String digits = operand.text();
            return Syntax.of(Kind.NUMBER, digits.startsWith("-") ? digits.substring(1) : "-" + digits);
        }
        return Syntax.of(Kind.OPERATOR, prefix.text(), operand);
    }

    private Syntax filtered(Syntax call) {
        Expression condition = Objects.requireNonNull(items.get(next++).expression());
        return Syntax.of(Kind.FILTER, "", call, reader.primary(condition));
    }

    private Syntax collate(Syntax left, String writtenName) {
        List<String> name = rules.tokens(writtenName).stream()
                .filter(Token::isName)
                .map(part -> reader.stored(part.text()))
                .toList();
        return name.size() == 1
                ? Syntax.of(Kind.COLLATE, name.get(0), left)
                : Syntax.of(Kind.COLLATE, name.get(1), left, Syntax.of(Kind.COLUMN, name.get(0)));
    }

    private Syntax extend(Syntax left, Item item) {
        Token operator = Objects.requireNonNull(item.operator());
        boolean negated = operator.text().startsWith("not ");
        String spelling = operator.text().substring(negated ? "not ".length() : 0);
        int level = precedence(operator);
        Syntax result = switch (family(operator)) {
            case "and" -> junction(Kind.AND, left, operator);
            case "or" -> junction(Kind.OR, left, operator);
            case "is" -> test(left, spelling, level);
            case "in" -> in(left, operator);
            case "between" ->
                Syntax.of(
                        Kind.BETWEEN,
                        spelling.substring("between".length()).strip(),
                        left,
                        lowerBound(Objects.requireNonNull(item.expression())),
                        group(level));
            case "like" -> like(left, spelling, negated, level);
            case "at" -> Syntax.of(Kind.FUNCTION, "timezone", group(level), left);
            case "collate" -> collate(left, spelling.substring("collate ".length()));
            case "::" -> Syntax.of(Kind.CAST, spelling.substring(":: ".length()), left);
            case "[" -> subscripts(left);
            case "escape", "filter" -> throw input.unexpected(operator);
            default -> Syntax.of(Kind.OPERATOR, spelling, left, rightOperand(spelling, level));
        };
        return negated ? Syntax.of(Kind.NOT, "", result) : result;
    }

    /** The grammar lets no operator that is spelled with words stand here, but for IS DISTINCT FROM. */
    private Syntax lowerBound(Expression expression) {
        OperatorSequence bound = new OperatorSequence(expression, reader, input, rules);
        bound.isLowerBound = true;
        for (Item item : bound.items) {
            String operator = item.operator() == null ? "+" : item.operator().text();
            bound.requireParenthesesIf(Character.isLetter(operator.charAt(0))
                    && !operator.endsWith("distinct from")
                    && !operator.equals("filter"));
        }
        return bound.group();
    }

    private void requireParenthesesIf(boolean notPlain) {
        if (isLowerBound && notPlain) {
            throw ErrorCode.INVALID_SQL.exception("the lower bound of a BETWEEN needs parentheses around it");
        }
    }

    private Syntax junction(Kind kind, Syntax left, Token operator) {
        List<Syntax> operands = new ArrayList<>(List.of(left, group(precedence(operator))));
        while (takes(operator.text())) {
            operands.add(group(precedence(operator)));
        }
        return new Syntax(kind, "", operands);
    }

    private Syntax test(Syntax left, String spelling, int level) {
        return switch (spelling) {
            case "is not distinct from" -> Syntax.of(Kind.NOT_DISTINCT, "", left, rightOperand("is", level));
            case "is distinct from" ->
                Syntax.of(Kind.NOT, "", Syntax.of(Kind.NOT_DISTINCT, "", left, rightOperand("is", level)));
            case "isnull" -> Syntax.of(Kind.IS, "null", left);
            case "notnull" -> Syntax.of(Kind.IS, "not null", left);
            default -> Syntax.of(Kind.IS, spelling.substring("is ".length()), left);
        };
    }

    private Syntax in(Syntax left, Token operator) {
        Expression values = items.get(next++).expression();
        List<Syntax> operands = new ArrayList<>(List.of(left));
        if (values instanceof ParenthesedExpressionList<?> list) {
            operands.addAll(reader.readAll(list));
        } else if (values instanceof Column standIn && standIn.getTable() == null) {
            input.hidden(input.original(standIn.getColumnName())).forEach(token -> operands.add(reader.literal(token)));
        }
        if (operands.size() == 1) {
            throw ErrorCode.INVALID_SQL.exception(operator.text().toUpperCase(Locale.ROOT)
                    + " needs one or more values in parentheses. To bind a list, write = ANY(?)");
        }
        return new Syntax(Kind.IN, "", operands);
    }

    private Syntax subscripts(Syntax array) {
        List<Syntax> operands = new ArrayList<>(List.of(array));
        do {
            operands.add(first());
        } while (takes("["));
        return new Syntax(Kind.SUBSCRIPT, "", operands);
    }

    private Syntax like(Syntax left, String spelling, boolean negated, int level) {
        int escapeLevel = Math.max(level, rules.precedence("escape", false));
        Syntax pattern = group(escapeLevel);
        if (negated && pattern.isQuantifier()) {
            // The caller puts NOT around the whole, which turns ANY into ALL.
            pattern = new Syntax(pattern.kind() == Kind.ANY ? Kind.ALL : Kind.ANY, "", pattern.operands());
        }
        return takes("escape")
                ? Syntax.of(Kind.OPERATOR, spelling, left, pattern, group(escapeLevel))
                : Syntax.of(Kind.OPERATOR, spelling, left, pattern);
    }

    private Syntax rightOperand(String spelling, int level) {
        Syntax right = group(level);
        if (!rules.chains(spelling)
                && !right.isQuantifier()
                && next < items.size()
                && precedence(upcoming()) == level) {
            throw input.unexpected(upcoming());
        }
        return right;
    }

    private boolean takes(String spelling) {
        boolean found = next < items.size() && upcoming().is(spelling);
        next += found ? 1 : 0;
        return found;
    }

    private Token upcoming() {
        Token operator = items.get(next).operator();
        if (operator == null) {
            throw ErrorCode.INVALID_SQL.exception("an operator is missing between two operands");
        }
        return operator;
    }

    private int precedence(Token operator) {
        return rules.precedence(family(operator), false);
    }

    /** The name under which {@link SyntaxRules#precedence} knows an operator. */
    private static String family(Token operator) {
        String spelling = operator.text().substring(operator.text().startsWith("not ") ? "not ".length() : 0);
        int space = spelling.indexOf(' ');
        String word = space < 0 ? spelling : spelling.substring(0, space);
        return switch (word) {
            case "isnull", "notnull" -> "is";
            case "ilike" -> "like";
            default -> word;
        };
    }
}

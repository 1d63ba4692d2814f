package io.rowcast.internal.sql.parse;

import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.List;
import java.util.function.Consumer;

/** Writes {@link Syntax} that has been typed as SQL again. Every operation is in parentheses, so no precedence applies. */
public final class SyntaxWriter {

    private final Dialect dialect;
    private final SyntaxRules rules;
    private final Consumer<Syntax> columns;
    private final List<Token> out;

    /** @param columns adds the SQL for a column to the same tokens */
    public SyntaxWriter(Dialect dialect, SyntaxRules rules, Consumer<Syntax> columns, List<Token> out) {
        this.dialect = dialect;
        this.rules = rules;
        this.columns = columns;
        this.out = out;
    }

    public void write(Syntax syntax) {
        String text = syntax.text();
        List<Syntax> operands = syntax.operands();
        switch (syntax.kind()) {
            case COLUMN -> columns.accept(syntax);
            case STRING -> out.add(new Token(Token.Kind.STRING, text, -1));
            case NUMBER -> add(text.startsWith("-") ? "(" + text + ")" : text);
            case BOOLEAN -> add(text);
            case NULL -> add("null");
            case BIND -> out.add(new Token(Token.Kind.PLACEHOLDER, text, -1));
            case AND -> list("(", operands, "and", ")");
            case OR -> list("(", operands, "or", ")");
            case NOT -> list("(not", operands, "", ")");
            case IS -> list("(", operands, "", "is " + text + ")");
            case NOT_DISTINCT -> list("(", operands, rules.writtenOperator("is not distinct from"), ")");
            case BETWEEN -> {
                list("(", operands.subList(0, 1), "", "between");
                list(text, operands.subList(1, 3), "and", ")");
            }
            case IN -> {
                list("(", operands.subList(0, 1), "", "in");
                list("(", operands.subList(1, operands.size()), ",", "))");
            }
            case OPERATOR -> operator(text, operands);
            case ANY -> list("any (", operands, "", ")");
            case ALL -> list("all (", operands, "", ")");
            case FUNCTION -> call(rules.writtenCall(text, operands.size()), operands);
            case CAST -> list("cast(", operands, "", "as " + text + ")");
            case COLLATE -> {
                String schema =
                        operands.size() > 1 ? dialect.quote(operands.get(1).text()) + "." : "";
                list("(", operands.subList(0, 1), "", "collate " + schema + dialect.quote(text) + ")");
            }
            case CASE -> choice(List.of(), operands);
            case SIMPLE_CASE -> choice(operands.subList(0, 1), operands.subList(1, operands.size()));
            case ROW -> list("(", operands, ",", ")");
            case ARRAY -> list("array[", operands, ",", "]");
            case SUBSCRIPT -> {
                list("((", operands.subList(0, 1), "", ")");
                list("[", operands.subList(1, operands.size()), "][", "])");
            }
            case STAR, FILTER, DISTINCT, SUBQUERY ->
                throw new IllegalArgumentException(syntax.kind() + " is no value of one row");
        }
    }

    private void call(List<String> pieces, List<Syntax> arguments) {
        add(pieces.get(0));
        for (int i = 0; i < arguments.size(); i++) {
            write(arguments.get(i));
            add(pieces.get(i + 1));
        }
    }

    private void operator(String symbol, List<Syntax> operands) {
        boolean prefix = operands.size() == 1;
        list("(", operands.subList(0, prefix ? 0 : 1), "", "");
        out.add(new Token(Token.Kind.OPERATOR, rules.writtenOperator(symbol), -1));
        list("", operands.subList(prefix ? 0 : 1, operands.size()), "escape", ")");
    }

    private void choice(List<Syntax> subject, List<Syntax> parts) {
        list("case", subject, "", "");
        int last = parts.size() - 1;
        for (int i = 0; i < last; i += 2) {
            list("when", parts.subList(i, i + 2), "then", "");
        }
        list("else", parts.subList(last, last + 1), "", "end");
    }

    private void list(String opening, List<Syntax> items, String separator, String closing) {
        add(opening);
        for (int i = 0; i < items.size(); i++) {
            add(i == 0 ? "" : separator);
            write(items.get(i));
        }
        add(closing);
    }

    private void add(String sql) {
        if (!sql.isEmpty()) {
            out.add(Tokens.verbatim(sql));
        }
    }
}

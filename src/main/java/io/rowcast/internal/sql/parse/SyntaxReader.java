package io.rowcast.internal.sql.parse;

import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Syntax.Kind;
import io.rowcast.internal.syntax.Token;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.RowGetExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import org.jspecify.annotations.Nullable;

/** Turns JSqlParser's expressions into {@link Syntax}. Whatever it does not know, it refuses. */
final class SyntaxReader {

    private final ParserInput input;
    private final Placeholders placeholders;
    private final Dialect dialect;
    private final SyntaxRules rules;
    private int depth;

    SyntaxReader(ParserInput input, Placeholders placeholders, Dialect dialect, SyntaxRules rules) {
        this.input = input;
        this.placeholders = placeholders;
        this.dialect = dialect;
        this.rules = rules;
    }

    Syntax read(Expression expression) {
        return new OperatorSequence(expression, this, input, rules).group();
    }

    List<Syntax> readAll(@Nullable List<? extends Expression> expressions) {
        List<Syntax> all = new ArrayList<>();
        for (Expression expression : expressions == null ? List.<Expression>of() : expressions) {
            all.add(read(expression));
        }
        return all;
    }

    /** The stored name behind a stand-in. */
    String name(String standIn) {
        Token token = input.original(standIn);
        if (!token.isName()) {
            throw input.unexpected(token);
        }
        return stored(token.text());
    }

    /** The stored parts of a table's name, the table last. */
    List<String> names(@Nullable Table table) {
        List<String> names = new ArrayList<>();
        for (String part : table == null ? List.<String>of() : table.getNameParts()) {
            if (part == null || part.isEmpty()) {
                throw ErrorCode.INVALID_SQL.exception("a name is missing between two dots");
            }
            names.add(0, name(part));
        }
        return names;
    }

    String stored(String written) {
        return dialect.storedName(written);
    }

    void descend() {
        Syntax.requireDepth(++depth);
    }

    void ascend() {
        depth--;
    }

    /** An operand that has no operator outside its parentheses. */
    Syntax primary(Expression expression) {
        if (expression instanceof Column column) {
            return column(column);
        }
        if (expression instanceof StringValue string) {
            return Syntax.of(Kind.STRING, input.original(string.toString()).text());
        }
        if (expression instanceof NullValue) {
            return Syntax.of(Kind.NULL, "");
        }
        if (expression instanceof BooleanValue truth) {
            return Syntax.of(Kind.BOOLEAN, String.valueOf(truth.getValue()));
        }
        if (expression instanceof ParenthesedExpressionList<?> list && !list.isEmpty()) {
            return list.size() == 1 ? read(list.get(0)) : new Syntax(Kind.ROW, "", readAll(list));
        }
        if (expression instanceof CastExpression cast && cast.getColDataType() != null && !cast.isImplicitCast()) {
            String type = input.original(cast.getColDataType().toString()).text();
            return Syntax.of(Kind.CAST, type, read(cast.getLeftExpression()));
        }
        if (expression instanceof CaseExpression choice) {
            return choice(choice);
        }
        return call(expression);
    }

    private Syntax call(Expression expression) {
        if (expression instanceof ExtractExpression extract) {
            Token written = input.original(extract.getName());
            Syntax field = Syntax.of(Kind.STRING, written.isName() ? stored(written.text()) : written.text());
            return Syntax.of(Kind.FUNCTION, "extract", field, read(extract.getExpression()));
        }
        if (expression instanceof TrimFunction trim) {
            return trim(trim);
        }
        if (expression instanceof Function function && function.getAttribute() == null) {
            return function(function);
        }
        if (expression instanceof RowGetExpression || expression instanceof Function) {
            throw ErrorCode.NEEDS_REREAD.exception("the query reads a field of a composite value");
        }
        if (expression instanceof AllColumns) {
            throw ErrorCode.NEEDS_REREAD.exception("the query uses a whole row as a value");
        }
        throw ErrorCode.INVALID_SQL.exception("an expression is malformed: an operand or an operator is out of place");
    }

    private Syntax column(Column column) {
        Token token = input.original(column.getColumnName());
        List<String> table = names(column.getTable());
        if (token.isName()) {
            return qualified(Kind.COLUMN, stored(token.text()), table);
        }
        if (!table.isEmpty()) {
            throw input.unexpected(token);
        }
        return token.is(ParserInput.SUBQUERY) ? Syntax.subquery(input.hidden(token)) : literal(token);
    }

    Syntax star(AllColumns all) {
        return qualified(Kind.STAR, "", names(all instanceof AllTableColumns of ? of.getTable() : null));
    }

    private static Syntax qualified(Kind kind, String name, List<String> table) {
        return new Syntax(
                kind,
                name,
                table.stream().map(part -> Syntax.of(Kind.COLUMN, part)).toList());
    }

    Syntax literal(Token token) {
        return switch (token.kind()) {
            case PLACEHOLDER -> Syntax.of(Kind.BIND, String.valueOf(placeholders.indexOf(token)));
            case STRING -> Syntax.of(Kind.STRING, token.text());
            case NUMBER -> Syntax.of(Kind.NUMBER, token.text());
            default -> throw input.unexpected(token);
        };
    }

    private Syntax choice(CaseExpression choice) {
        List<Syntax> operands = new ArrayList<>();
        boolean simple = choice.getSwitchExpression() != null;
        if (simple) {
            operands.add(read(choice.getSwitchExpression()));
        }
        for (WhenClause when : choice.getWhenClauses()) {
            operands.add(read(when.getWhenExpression()));
            operands.add(read(when.getThenExpression()));
        }
        operands.add(choice.getElseExpression() == null ? Syntax.of(Kind.NULL, "") : read(choice.getElseExpression()));
        return new Syntax(simple ? Kind.SIMPLE_CASE : Kind.CASE, "", operands);
    }

    private Syntax trim(TrimFunction trim) {
        String name = trim.getTrimSpecification() == TrimFunction.TrimSpecification.LEADING
                ? "ltrim"
                : trim.getTrimSpecification() == TrimFunction.TrimSpecification.TRAILING ? "rtrim" : "btrim";
        List<Syntax> arguments = readAll(Stream.of(trim.getExpression(), trim.getFromExpression())
                .filter(Objects::nonNull)
                .toList());
        if (trim.isUsingFromKeyword()) {
            Collections.reverse(arguments);
        }
        return new Syntax(Kind.FUNCTION, name, arguments);
    }

    private String functionName(String part) {
        if (Keywords.SPECIAL_FUNCTIONS.contains(part)) {
            return part;
        }
        Token token = input.original(part);
        return token.is("[") ? "[" : token.isName() ? dialect.functionName(token.text()) : name(part);
    }

    private Syntax function(Function function) {
        String name =
                function.getMultipartName().stream().map(this::functionName).collect(Collectors.joining("."));
        if (function.getNamedParameters() != null) {
            List<Syntax> arguments = readAll(function.getNamedParameters());
            if (name.equals("position")) {
                Collections.reverse(arguments);
            }
            return new Syntax(Kind.FUNCTION, name, arguments);
        }
        if (function.getChainedParameters() != null
                || (function.getKeywordArguments() != null
                        && !function.getKeywordArguments().isEmpty())
                || function.getExtraKeyword() != null
                || function.getMultipartName().equals(List.of("position"))) {
            throw ErrorCode.INVALID_SQL.exception("the arguments of " + name + " are malformed");
        }
        List<? extends Expression> parameters = function.getParameters();
        AllColumns star = parameters != null && parameters.size() == 1 && parameters.get(0) instanceof AllColumns all
                ? all
                : null;
        List<Syntax> arguments = parameters instanceof ParenthesedExpressionList<?> only
                // The parser hands over f((a, b)) as if it were f(a, b).
                ? List.of(read(only))
                : star != null ? List.of(star(star)) : readAll(parameters);
        Kind kind = switch (name) {
            case "any", "some" -> Kind.ANY;
            case "all" -> Kind.ALL;
            case "row" -> Kind.ROW;
            case "[" -> Kind.ARRAY;
            default -> Kind.FUNCTION;
        };
        return new Syntax(kind, name, arguments);
    }
}

package io.rowcast.internal.dialect.mysql.typing;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.AggregateRules;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.dialect.mysql.value.Doubles;
import io.rowcast.internal.dialect.mysql.value.MySqlTypes;
import io.rowcast.internal.dialect.mysql.value.Names;
import io.rowcast.internal.dialect.mysql.value.Server;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.Words;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** MySQL's typing of expressions, for one schema. A truth is an integer wherever it is not a condition. */
public final class MySqlExpressions implements ExpressionRules {

    private static final Pattern HEX = Pattern.compile("(?i)0x(\\p{XDigit}++)|x'(\\p{XDigit}*+)'");
    private static final Pattern BITS = Pattern.compile("(?i)0b([01]{1,63})|b'([01]{1,63})'");
    private static final Pattern CAST_TYPE = Pattern.compile("([a-z ]++)(?:\\((\\d{1,2})(?:,(\\d{1,2}))?\\))?");
    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "%", "div");

    private final MySqlSyntax syntax;
    private final Collations collations;
    private final Times times;
    private final Comparisons comparisons;
    private final Arithmetic arithmetic;
    private final TextFunctions texts;
    private final Calls calls;
    private final MySqlAggregates aggregates;

    public MySqlExpressions(DatabaseSchema schema) {
        Server server = Server.of(schema);
        this.syntax = new MySqlSyntax(server);
        this.collations = new Collations(schema);
        this.times = new Times(schema.timeZone(), server);
        this.comparisons = new Comparisons(collations, times, server);
        this.arithmetic = new Arithmetic(server);
        this.texts = new TextFunctions(collations, server);
        this.calls = new Calls(arithmetic, comparisons, texts, times);
        this.aggregates = new MySqlAggregates(comparisons, times, server);
    }

    @Override
    public SyntaxRules syntax() {
        return syntax;
    }

    @Override
    public AggregateRules aggregates() {
        return aggregates;
    }

    @Override
    public Operand number(String text) {
        Matcher hex = HEX.matcher(text);
        if (hex.matches()) {
            String digits = Objects.requireNonNullElse(hex.group(1), hex.group(2));
            return Conversions.constant(
                    HexFormat.of().parseHex("0".repeat(digits.length() % 2) + digits), MySqlTypes.VARBINARY);
        }
        Matcher bits = BITS.matcher(text);
        if (bits.matches()) {
            long value = Long.parseLong(Objects.requireNonNullElse(bits.group(1), bits.group(2)), 2);
            return Conversions.constant(value, MySqlTypes.of("bit", "", List.of(Long.SIZE - 1)));
        }
        if (!Doubles.isNumber(text)
                || text.length() > MySqlTypes.MAX_DIGITS
                || Double.isInfinite(Double.parseDouble(text))) {
            throw Conversions.refusal("has the number " + Token.excerpt(text));
        }
        if (text.contains("e") || text.contains("E")) {
            return Conversions.constant(Doubles.parse(text), MySqlTypes.DOUBLE);
        }
        BigDecimal number = new BigDecimal(text);
        int length =
                text.contains(".") ? Integer.MAX_VALUE : number.toBigInteger().bitLength();
        if (length < Long.SIZE) {
            SqlType type = length < Integer.SIZE ? MySqlTypes.of("int", "", List.of()) : MySqlTypes.BIGINT;
            return Conversions.constant(Words.toValue(type, number.longValue()), type);
        }
        boolean unsigned = length == Long.SIZE && number.signum() > 0;
        return Conversions.constant(number, unsigned ? MySqlTypes.UNSIGNED : Decimals.type(number.scale(), 0));
    }

    @Override
    public Operand condition(Operand operand, String construct) {
        return calls.condition(operand);
    }

    @Override
    public Expr output(Operand operand) {
        if (operand.kind() == TypeKind.BOOLEAN && !MySqlTypes.isBits(operand.type())) {
            return Conversions.toBigint(operand).expr();
        }
        if (operand.kind() == TypeKind.UNKNOWN || (operand.kind() == TypeKind.UUID && !operand.variable())) {
            return Conversions.toText(operand).expr();
        }
        if (!operand.variable() && MySqlTypes.isBits(operand.type())) {
            throw Conversions.refusal("selects a literal of bits");
        }
        return Decimals.shown(operand).expr();
    }

    /** The server rounds a quotient here only if it stores the subquery's rows. */
    @Override
    public Operand column(Operand result) {
        Operand value = Conversions.isText(result) ? collations.asColumn(result) : result;
        SqlType type = Decimals.wasQuotient(result.expr())
                        && !(result.expr().children().get(0) instanceof Expr.ColumnRef)
                ? Decimals.uncertain(result.type())
                : result.type();
        return new Operand(value.expr(), type, value.collation(), value.derivation(), true);
    }

    @Override
    public List<Operand> unify(List<Operand> alternatives, String construct) {
        return Alternatives.unify(alternatives, construct);
    }

    @Override
    public Expr isNull(Operand operand) {
        if (MySqlTypes.hasZeroForNull(operand.type())) {
            throw Conversions.refusal("tests a " + operand.type()
                    + " that is NOT NULL or cast for NULL, and so may look for the zero date");
        }
        return new Expr.Test(
                Expr.Test.Kind.IS_NULL, operand.kind() == TypeKind.UNKNOWN ? output(operand) : operand.expr());
    }

    @Override
    public Expr compare(ComparisonOperator operator, Operand left, Operand right) {
        if (operator == ComparisonOperator.NOT_DISTINCT && (Conversions.isNull(left) || Conversions.isNull(right))) {
            return isNull(Conversions.isNull(left) ? right : left);
        }
        return comparisons.compare(operator, left, right);
    }

    @Override
    public void checkBetween(Operand value, Operand low, Operand high) {
        comparisons.checkBetween(List.of(value, low, high));
    }

    @Override
    public void requireOrder(Operand value) {
        if (value.kind() == TypeKind.JSON || value.kind() == TypeKind.OTHER) {
            throw Conversions.refusal("sorts values of type " + value.type());
        }
    }

    @Override
    public Ordering order(Operand value) {
        if (value.kind() == TypeKind.UUID || value.type().name().equals("set") || hasUnclearLabel(value.type())) {
            throw Conversions.refusal("sorts values of type " + value.type());
        }
        return value.type().name().equals("enum") ? new LabelOrder(value.type().labels()) : comparisons.ordering(value);
    }

    @Override
    public Expr rowCount(Operand count, String clause) {
        if (!(count.expr() instanceof Expr.Leaf) || count.kind() == TypeKind.BOOLEAN || !Conversions.isWhole(count)) {
            throw ErrorCode.INVALID_SQL.exception(clause + " takes a whole number, or a bind that is one");
        }
        if (count.expr() instanceof Expr.Constant literal) {
            Long rows =
                    literal.value() instanceof Number number && count.kind().isInteger() ? number.longValue() : null;
            return new Expr.Constant(
                    rows != null || clause.equals("LIMIT") ? rows : (Object) Long.MAX_VALUE, MySqlTypes.BIGINT, false);
        }
        return count.expr();
    }

    @Override
    public List<Expr> in(Operand value, List<Operand> list) {
        return comparisons.in(value, list);
    }

    @Override
    public Expr quantified(String operator, boolean all, Operand value, Operand array) {
        throw noArrays();
    }

    @Override
    public Operand operator(String operator, List<Operand> operands) {
        Operand first = operands.get(0);
        if (operands.size() == 1) {
            return switch (operator) {
                case "+" -> first;
                case "-" -> arithmetic.negate(first);
                case "!" ->
                    Operand.of(
                            new Expr.Test(
                                    Expr.Test.Kind.NOT, calls.condition(first).expr()),
                            operands);
                default -> throw Conversions.refusal("uses the operator " + operator);
            };
        }
        if (ARITHMETIC.contains(operator)) {
            return arithmetic.apply(operator, first, operands.get(1));
        }
        return switch (operator) {
            case "like" -> texts.like(operands);
            case "xor" ->
                Conversions.call(
                        operator,
                        SqlType.BOOLEAN,
                        (Routine.OnWords) (a, b) -> a ^ b,
                        calls.condition(first),
                        calls.condition(operands.get(1)));
            default -> throw Conversions.refusal("uses the operator " + operator);
        };
    }

    @Override
    public Operand function(String name, List<Operand> arguments) {
        return name.equals("isnull") && arguments.size() == 1
                ? Operand.of(isNull(arguments.get(0)), arguments)
                : calls.function(name, arguments);
    }

    @Override
    public boolean mayTakeRow(String name) {
        return false;
    }

    @Override
    public SqlType type(String written) {
        Matcher parts = CAST_TYPE.matcher(Names.lower(written));
        if (parts.matches()) {
            int precision = parts.group(2) == null ? SqlType.UNSET : Integer.parseInt(parts.group(2));
            int scale = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
            SqlType type = switch (parts.group(1)) {
                case "signed", "signed int", "signed integer" -> MySqlTypes.BIGINT;
                case "unsigned", "unsigned int", "unsigned integer" -> MySqlTypes.UNSIGNED;
                case "decimal" -> MySqlTypes.of("decimal", "", List.of(precision, scale));
                case "double" -> precision == SqlType.UNSET ? MySqlTypes.DOUBLE : null;
                case "float" -> precision > 24 && parts.group(3) == null ? MySqlTypes.DOUBLE : null;
                case "char" -> precision == SqlType.UNSET ? MySqlTypes.VARCHAR : null;
                // What a window makes of a date.
                case "timestamp without time zone" -> MySqlTypes.of("datetime", "", List.of());
                case "date", "datetime", "time" -> MySqlTypes.of(parts.group(1), "", List.of(precision));
                default -> null;
            };
            if (type != null
                    && type.precision() <= MySqlTypes.MAX_DIGITS
                    && scale <= Math.min(MySqlTypes.MAX_SCALE, Math.max(0, precision))) {
                return type;
            }
        }
        throw Conversions.refusal("casts to " + Token.excerpt(written));
    }

    @Override
    public Operand cast(Operand operand, String writtenType) {
        SqlType type = type(writtenType);
        if (Conversions.isNull(operand)) {
            return Conversions.constant(null, type);
        }
        return switch (type.kind()) {
            case BIGINT -> NumberFunctions.toSigned(operand);
            case NUMERIC ->
                type.equals(MySqlTypes.UNSIGNED)
                        ? NumberFunctions.toUnsigned(operand)
                        : NumberFunctions.toDecimal(operand, type);
            case DOUBLE -> Arithmetic.toDouble(operand);
            case VARCHAR -> collations.recoded(Conversions.toText(operand));
            case TIME -> {
                if (type.precision() < 6) {
                    throw Conversions.refusal("casts to a time that may have too few fractional digits");
                }
                yield times.toTime(operand);
            }
            default -> times.cast(operand, type);
        };
    }

    /** The binary log has the values of generated columns. */
    @Override
    public Expr stored(Operand operand, SqlType column) {
        throw Conversions.refusal("computes a generated column");
    }

    @Override
    public Operand collate(Operand operand, String collation) {
        return collations.collate(operand, collation);
    }

    @Override
    public Operand array(List<Operand> elements, @Nullable SqlType castTo) {
        throw noArrays();
    }

    @Override
    public Operand subscript(Operand array, List<Operand> subscripts) {
        throw noArrays();
    }

    /** The server prints a question mark for each character of a label that is beyond the basic plane. */
    private static boolean hasUnclearLabel(SqlType type) {
        return type.labels().stream().anyMatch(label -> label.contains("?"));
    }

    private static RowcastException noArrays() {
        return ErrorCode.INVALID_SQL.exception("MySQL has no arrays. Write IN with a placeholder for each value");
    }

    /** An enum sorts as its labels were declared, after the empty text that stands for an invalid one. */
    private record LabelOrder(List<String> labels) implements Ordering {

        @Override
        public int compare(Object left, Object right) {
            return Integer.compare(labels.indexOf(left), labels.indexOf(right));
        }

        @Override
        public Object equalityKey(Object value) {
            return value;
        }
    }
}

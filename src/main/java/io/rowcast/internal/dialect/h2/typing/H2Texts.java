package io.rowcast.internal.dialect.h2.typing;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.common.TextSearch;
import io.rowcast.internal.dialect.common.Trimming;
import io.rowcast.internal.dialect.h2.value.H2Types;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** LIKE, and the functions of texts. Lengths and positions count UTF-16 units. */
final class H2Texts {

    private static final int MAX_GROWN_LENGTH = 16 << 20;
    private static final Operand BACKSLASH = Operand.of(new Expr.Constant("\\", H2Types.STRING, true));

    private final Coercions coercions;
    private final H2Comparisons comparisons;

    H2Texts(Coercions coercions, H2Comparisons comparisons) {
        this.coercions = coercions;
        this.comparisons = comparisons;
    }

    /** The operands are the value, the pattern and perhaps the escape. */
    Operand like(boolean ignoreCase, List<Operand> operands) {
        comparisons.requireNoCollation();
        TypeKind kind = operands.get(0).kind();
        if (kind != TypeKind.TEXT && kind != TypeKind.VARCHAR && kind != TypeKind.UNKNOWN) {
            // H2 turns a constant pattern without wildcards into a comparison, but not a bound one.
            throw Coercions.unknown("LIKE on type " + operands.get(0).type() + ". Cast it to varchar");
        }
        boolean escapes = operands.size() < 3
                || !(operands.get(2).expr() instanceof Expr.Constant escape && "".equals(escape.value()));
        if (escapes && operands.stream().skip(1).anyMatch(Operand::variable)) {
            // After one row whose pattern ends in its escape, H2 answers NULL for all that follow.
            throw Coercions.unknown("LIKE with an escape and a pattern from a column. Write ESCAPE ''");
        }
        Operand value = coercions.text(operands.get(0));
        if (ignoreCase) {
            value = text("fold", List.of(value), all -> UnitPattern.folded((String) all[0]));
        }
        Operand pattern = Coercions.onValues(
                ignoreCase ? "ilike" : "like",
                SqlType.PATTERN,
                texts(List.of(operands.get(1), operands.size() > 2 ? operands.get(2) : BACKSLASH)),
                all -> UnitPattern.compile((String) all[0], (String) all[1], ignoreCase));
        return Operand.of(new Expr.Like(value.expr(), pattern.expr()), operands);
    }

    Operand join(List<Operand> operands) {
        requireShort("||", operands);
        return text("||", texts(operands), all -> (String) all[0] + all[1]);
    }

    /** The result would be a large object too, which sorts in another way. */
    private static void requireShort(String name, List<Operand> operands) {
        if (operands.stream().anyMatch(operand -> operand.type().equals(H2Types.CLOB))) {
            throw Coercions.unknown(name + " of type " + H2Types.CLOB);
        }
    }

    /** Null if it is none of these. */
    @Nullable
    Operand function(String name, List<Operand> arguments) {
        if (name.equals("concat") && arguments.size() > 1) {
            return Coercions.call(name, H2Types.STRING, texts(arguments), (Routine.NullAware) all -> Stream.of(all)
                    .filter(Objects::nonNull)
                    .map(String.class::cast)
                    .collect(Collectors.joining()));
        }
        // H2 changes case by the default locale.
        Locale locale = Locale.getDefault();
        return switch (name + "/" + arguments.size()) {
            case "lower/1", "lcase/1" -> text("lower", texts(arguments), all -> ((String) all[0]).toLowerCase(locale));
            case "upper/1", "ucase/1" -> text("upper", texts(arguments), all -> ((String) all[0]).toUpperCase(locale));
            case "length/1", "char_length/1", "character_length/1" ->
                Coercions.onValues(
                        "length", SqlType.BIGINT, texts(arguments), all -> (long) ((String) all[0]).length());
            case "substring/2", "substring/3", "substr/2", "substr/3" ->
                text("substring", textAndCounts(arguments), H2Texts::substring);
            case "left/2", "right/2" ->
                text(name, textAndCounts(arguments), all -> {
                    String text = (String) all[0];
                    int count = Math.max(0, Math.min((Integer) all[1], text.length()));
                    return name.equals("left") ? text.substring(0, count) : text.substring(text.length() - count);
                });
            case "btrim/1", "ltrim/1", "rtrim/1" -> trim(name, arguments.get(0), ' ');
            case "btrim/2", "ltrim/2", "rtrim/2" ->
                // With more characters, TRIM and these functions differ, and the analyzer does not tell them apart.
                arguments.get(1).expr() instanceof Expr.Constant literal
                                && literal.value() instanceof String cut
                                && cut.length() == 1
                        ? trim(name, arguments.get(0), cut.charAt(0))
                        : null;
            case "position/2", "instr/2" -> position(arguments.get(0), arguments.get(1));
            case "locate/2" -> position(arguments.get(1), arguments.get(0));
            case "locate/3" -> locate(arguments);
            case "replace/3" -> replace(texts(arguments));
            default -> null;
        };
    }

    private static Object substring(Object[] arguments) {
        String text = (String) arguments[0];
        int given = (Integer) arguments[1];
        int start = given == 0 ? 1 : given < 0 ? text.length() + given + 1 : given;
        int end = arguments.length == 2 ? Math.max(text.length() + 1, start) : start + (Integer) arguments[2];
        int from = Math.max(start, 1);
        int to = Math.min(end, text.length() + 1);
        return to <= from ? "" : text.substring(from - 1, to - 1);
    }

    private Operand trim(String name, Operand operand, char cut) {
        return text(name + " " + (int) cut, texts(List.of(operand)), all -> Trimming.by(name, (String) all[0], cut));
    }

    private Operand position(Operand text, Operand sought) {
        return Coercions.onValues(
                "position",
                SqlType.INTEGER,
                texts(List.of(text, sought)),
                all -> new TextSearch((String) all[1]).indexIn((String) all[0], 0) + 1);
    }

    /** From a negative start, it searches backwards. */
    private Operand locate(List<Operand> given) {
        List<Operand> arguments =
                List.of(coercions.text(given.get(0)), coercions.text(given.get(1)), coercions.integer(given.get(2)));
        return Coercions.onValues("locate", SqlType.INTEGER, arguments, all -> {
            String sought = (String) all[0];
            String text = (String) all[1];
            int start = (Integer) all[2];
            if (start >= 0) {
                return new TextSearch(sought).indexIn(text, Math.max(0, start - 1)) + 1;
            }
            TextSearch search = new TextSearch(reversed(sought));
            int latest = text.length() + start;
            int found = latest < 0 ? -1 : search.indexIn(reversed(text), Math.max(0, -start - sought.length()));
            return found < 0 ? 0 : text.length() - found - sought.length() + 1;
        });
    }

    private static String reversed(String text) {
        char[] units = new char[text.length()];
        for (int i = 0; i < units.length; i++) {
            units[i] = text.charAt(units.length - 1 - i);
        }
        return new String(units);
    }

    private static Operand replace(List<Operand> arguments) {
        return text("replace", arguments, all -> {
            String text = (String) all[0];
            String sought = (String) all[1];
            if (sought.isEmpty()) {
                return text;
            }
            TextSearch search = new TextSearch(sought);
            StringBuilder result = new StringBuilder();
            int done = 0;
            for (int at = search.indexIn(text, 0); at >= 0; at = search.indexIn(text, done)) {
                result.append(text, done, at).append((String) all[2]);
                done = at + sought.length();
                if (result.length() > Math.max(text.length(), MAX_GROWN_LENGTH)) {
                    throw new EvaluationException(
                            "replace makes a text of more than 16 Mi characters, which is the limit");
                }
            }
            return result.append(text, done, text.length()).toString();
        });
    }

    private static Operand text(String name, List<Operand> arguments, Routine.OnValues body) {
        return Coercions.call(name, H2Types.STRING, arguments, body);
    }

    private List<Operand> texts(List<Operand> arguments) {
        return arguments.stream().map(coercions::text).toList();
    }

    private List<Operand> textAndCounts(List<Operand> arguments) {
        return Stream.concat(
                        Stream.of(coercions.text(arguments.get(0))),
                        arguments.stream().skip(1).map(coercions::integer))
                .toList();
    }
}

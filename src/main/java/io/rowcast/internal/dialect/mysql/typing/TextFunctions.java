package io.rowcast.internal.dialect.mysql.typing;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.common.LikePattern;
import io.rowcast.internal.dialect.common.Trimming;
import io.rowcast.internal.dialect.mysql.value.MySqlTypes;
import io.rowcast.internal.dialect.mysql.value.Server;
import io.rowcast.internal.dialect.mysql.value.TextRules;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** LIKE, and the functions of text. They count code points. */
final class TextFunctions {

    /** Keeps REPLACE from filling the heap. The server's own limit is {@code max_allowed_packet}. */
    private static final long MAX_LENGTH = 1 << 24;

    private final Collations collations;
    private final boolean mariaDb;

    TextFunctions(Collations collations, Server server) {
        this.collations = collations;
        this.mariaDb = server.mariaDb();
    }

    /** The operands are the value, the pattern and perhaps the escape. */
    Operand like(List<Operand> operands) {
        Operand value = Conversions.toText(operands.get(0));
        Operand pattern = Conversions.toText(operands.get(1));
        List<Operand> sides = List.of(value, pattern);
        TextRules rules = collations.rules(sides);
        int escape = operands.size() > 2 ? escape(operands.get(2)) : '\\';
        Operand folded = rules.binary()
                ? value
                : Conversions.map(
                        "fold " + rules.tables(),
                        MySqlTypes.VARCHAR,
                        value,
                        text -> rules.foldedForLike((String) text));
        Operand compiled = Conversions.map(
                "like " + rules + escape, SqlType.PATTERN, pattern, text -> compile((String) text, escape, rules));
        return Operand.of(new Expr.Like(folded.expr(), compiled.expr()), sides);
    }

    Operand changeCase(String name, Operand operand) {
        Operand text = Conversions.toText(operand);
        TextRules rules = collations.rules(List.of(text));
        boolean lower = name.equals("lower");
        return Conversions.map(
                name + " " + rules.tables(),
                MySqlTypes.VARCHAR,
                text,
                value -> lower ? rules.lower((String) value) : rules.upper((String) value));
    }

    Operand length(Operand operand, boolean inBytes) {
        if (operand.kind() == TypeKind.BYTEA) {
            return Conversions.map("length", MySqlTypes.BIGINT, operand, value -> (long) ((byte[]) value).length);
        }
        Operand text = Conversions.toText(operand);
        if (!inBytes) {
            return Conversions.map(
                    "char_length",
                    MySqlTypes.BIGINT,
                    text,
                    value -> ((String) value).codePoints().count());
        }
        String charset = Collations.charset(collations.of(List.of(text)));
        if (!charset.startsWith("utf8")) {
            throw Conversions.refusal("counts bytes in the character set " + charset);
        }
        return Conversions.map("length", MySqlTypes.BIGINT, text, value ->
                (long) ((String) value).getBytes(StandardCharsets.UTF_8).length);
    }

    Operand concat(List<Operand> operands) {
        return ofTexts(
                "concat",
                operands,
                parts -> Arrays.stream(parts).map(String.class::cast).collect(Collectors.joining()));
    }

    /** It goes by code point under every collation. */
    Operand replace(List<Operand> operands) {
        return ofTexts("replace", operands, parts -> {
            String text = (String) parts[0];
            String sought = (String) parts[1];
            String put = (String) parts[2];
            if (sought.isEmpty()) {
                return text;
            }
            long growth = put.length() - (long) sought.length();
            if (growth * text.length() > MAX_LENGTH
                    && growth * (text.length() - text.replace(sought, "").length()) / sought.length() > MAX_LENGTH) {
                throw new EvaluationException("the result of replace is too long");
            }
            return text.replace(sought, put);
        });
    }

    /** @param name {@code ltrim}, {@code rtrim} or {@code btrim} */
    static Operand trim(String name, Operand operand) {
        return Conversions.map(
                name, MySqlTypes.VARCHAR, Conversions.toText(operand), value -> Trimming.by(name, (String) value, ' '));
    }

    /** @param name {@code substring}, {@code left} or {@code right} */
    static Operand part(String name, List<Operand> operands) {
        List<Operand> arguments = new ArrayList<>(List.of(Conversions.toText(operands.get(0))));
        operands.stream().skip(1).forEach(count -> arguments.add(Conversions.toCount(count, name)));
        Routine.OnValues body = values -> {
            String text = (String) values[0];
            long size = text.codePointCount(0, text.length());
            long number = (Long) values[1];
            return switch (name) {
                case "left" -> slice(text, size, 0, number);
                case "right" -> slice(text, size, size - Math.max(0, Math.min(size, number)), size);
                default ->
                    slice(
                            text,
                            size,
                            number < 0 ? size + number : number - 1,
                            values.length > 2 ? (Long) values[2] : size);
            };
        };
        return Conversions.call(name, MySqlTypes.VARCHAR, body, arguments);
    }

    private static String slice(String text, long size, long start, long length) {
        if (start < 0 || start >= size || length <= 0) {
            return "";
        }
        int from = text.offsetByCodePoints(0, (int) start);
        return text.substring(from, text.offsetByCodePoints(from, (int) Math.min(length, size - start)));
    }

    private Operand ofTexts(String name, List<Operand> operands, Routine.OnValues body) {
        List<Operand> texts = operands.stream().map(Conversions::toText).toList();
        collations.of(texts);
        return Conversions.call(name, MySqlTypes.VARCHAR, body, texts);
    }

    /** -1 for none. */
    private int escape(Operand operand) {
        if (operand.expr() instanceof Expr.Constant literal && literal.value() instanceof String text) {
            if (text.isEmpty()) {
                return mariaDb ? '\\' : -1;
            }
            if (text.length() == 1 && text.charAt(0) < 0x80 && "%_".indexOf(text.charAt(0)) < 0) {
                return text.charAt(0);
            }
        }
        throw Conversions.refusal("has an ESCAPE that is a wildcard, or not a literal of one ASCII character");
    }

    /** An escape at the end stands for itself. */
    private static LikePattern compile(String pattern, int escape, TextRules rules) {
        StringBuilder escaped = new StringBuilder();
        int[] points = pattern.codePoints().toArray();
        for (int i = 0; i < points.length; i++) {
            if (points[i] == '%' || points[i] == '_') {
                escaped.appendCodePoint(points[i]);
            } else {
                i += points[i] == escape && i + 1 < points.length ? 1 : 0;
                escaped.append('\\').append(rules.foldedForLike(Character.toString(points[i])));
            }
        }
        return new LikePattern(escaped.toString());
    }
}

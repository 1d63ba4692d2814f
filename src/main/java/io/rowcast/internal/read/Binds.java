package io.rowcast.internal.read;

import io.rowcast.internal.dialect.ReadRules;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The value of each placeholder in a query. */
final class Binds {

    /**
     * One value.
     *
     * @param given as the program gave it
     * @param text as the database reads it
     */
    record Bind(
            @Nullable Object given, SqlType type, @Nullable String text) {

        boolean isList() {
            return type.kind() == TypeKind.ARRAY;
        }

        /** Whether it takes its type from where it stands. */
        boolean isUntyped() {
            return (isList() ? type.elementType() : type).kind() == TypeKind.UNKNOWN;
        }
    }

    private final Map<Token, Bind> byPlaceholder = new HashMap<>();

    Binds(List<Token> tokens, @Nullable Object[] given, ValueRules values) {
        List<Bind> all = new ArrayList<>();
        for (Object value : given) {
            all.add(bind(value, all.size() + 1, values));
        }
        Map<String, Integer> names = new HashMap<>();
        for (Token token : tokens) {
            if (token.kind() == Token.Kind.PLACEHOLDER) {
                String label = token.text().substring(1);
                int index = switch (token.text().charAt(0)) {
                    case ':' -> names.computeIfAbsent(label, name -> names.size());
                    case '$' -> Integer.parseInt(label) - 1;
                    default -> byPlaceholder.size();
                };
                byPlaceholder.put(token, all.get(index));
            }
        }
    }

    static List<Token> placeholders(List<Token> tokens) {
        return tokens.stream()
                .filter(token -> token.kind() == Token.Kind.PLACEHOLDER)
                .toList();
    }

    /** The tokens with a {@code ?} for every placeholder. */
    static List<Token> positional(List<Token> tokens) {
        return tokens.stream()
                .map(token ->
                        token.kind() == Token.Kind.PLACEHOLDER ? new Token(Token.Kind.PLACEHOLDER, "?", -1) : token)
                .toList();
    }

    /**
     * A parameter as it goes to the database, with or without a type. Only a subscript or a field needs parentheses
     * around the cast. Anywhere else they could make a call of the name before them, which no check has seen as one.
     *
     * @param next the token that follows it
     */
    static Token written(String parameter, @Nullable SqlType type, Token next, ReadRules rules) {
        if (type == null) {
            return new Token(Token.Kind.PLACEHOLDER, parameter, -1);
        }
        String cast = rules.typed(parameter, type);
        return new Token(Token.Kind.PLACEHOLDER, next.is("[") || next.is(".") ? "(" + cast + ")" : cast, -1);
    }

    Bind of(Token placeholder) {
        return Objects.requireNonNull(byPlaceholder.get(placeholder));
    }

    List<Bind> in(List<Token> tokens) {
        return placeholders(tokens).stream().map(this::of).toList();
    }

    static Bind bind(@Nullable Object value, int number, ValueRules values) {
        try {
            SqlType type = values.typeOf(value);
            String text = value == null ? null : values.transmitted(type, values.convert(type, value));
            return new Bind(value, type, text);
        } catch (EvaluationException e) {
            throw ErrorCode.INVALID_VALUE.exception("bind " + number + ": " + e.getMessage(), e);
        }
    }
}

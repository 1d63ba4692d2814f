package io.rowcast.internal.read;

import io.rowcast.internal.dialect.ParameterRefusal;
import io.rowcast.internal.dialect.ReadRules;
import io.rowcast.internal.read.Binds.Bind;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes the placeholders of a query that only the database can type, and learns from its refusals.
 *
 * <p>An untyped bind should act as a quoted literal, which a parameter does not quite do. A parameter has one type, so each
 * use gets its own. But two parameters are never the same expression, as GROUP BY needs, and one that nothing gives a type
 * is refused, where a literal would be text.
 */
final class Parameters {

    private static final Set<String> BEFORE_CONDITION = Set.of("(", "or", "where", "when", "on", "having");
    private static final Set<String> TAKES_ARRAY = Set.of("any", "all", "some", "cast");
    private static final Set<String> COMPARES_ARRAYS = Set.of("=", "<>", "<", "<=", ">", ">=", "&&", "@>", "<@", "||");

    private final ReadRules rules;
    private final Binds binds;
    private final Set<Token> asText = new HashSet<>();
    private final List<List<Token>> usesOfParameter = new ArrayList<>();
    private boolean shareUntyped;

    Parameters(ReadRules rules, Binds binds) {
        this.rules = rules;
        this.binds = binds;
    }

    ReadStatement write(List<Token> tokens) {
        usesOfParameter.clear();
        Map<Object, Integer> numbers = new HashMap<>();
        List<@Nullable String> texts = new ArrayList<>();
        List<Token> written = new ArrayList<>(tokens);
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.kind() != Token.Kind.PLACEHOLDER) {
                continue;
            }
            Bind bind = binds.of(token);
            SqlType cast = cast(tokens, i, bind);
            Object use = cast != null || shareUntyped ? new Use(bind.text(), cast, context(tokens, i, cast)) : token;
            Object identity = rules.sameParameter(1) == null ? i : use;
            int number = numbers.computeIfAbsent(identity, unseen -> texts.size() + 1);
            boolean first = number > texts.size();
            if (first) {
                texts.add(bind.text());
                usesOfParameter.add(new ArrayList<>());
            }
            usesOfParameter.get(number - 1).add(token);
            String parameter = first ? "?" : Objects.requireNonNull(rules.sameParameter(number));
            written.set(i, Binds.written(parameter, cast, Tokens.at(tokens, i + 1), rules));
        }
        return new ReadStatement(rules.write(written), texts);
    }

    /** Takes the refusal of what was last written, and tells whether writing it again may help. */
    boolean mend(ParameterRefusal refusal) {
        if (refusal.untyped() != ParameterRefusal.MUST_BE_SHARED) {
            return refusal.untyped() <= usesOfParameter.size()
                    && asText.addAll(usesOfParameter.get(refusal.untyped() - 1));
        }
        boolean untried = !shareUntyped && !usesOfParameter.isEmpty();
        shareUntyped = true;
        return untried;
    }

    private @Nullable SqlType cast(List<Token> tokens, int index, Bind bind) {
        if (!bind.isUntyped()) {
            return bind.type();
        }
        if (bind.isList()) {
            return isReadAsArray(tokens, index) ? null : SqlType.arrayOf(SqlType.TEXT);
        }
        return asText.contains(tokens.get(index)) || isTestedForNull(tokens, index) ? SqlType.TEXT : null;
    }

    /** The common case, which is worth knowing without a refusal. */
    private static boolean isTestedForNull(List<Token> tokens, int index) {
        int test = index + (Tokens.at(tokens, index + 2).is("not") ? 3 : 2);
        return BEFORE_CONDITION.contains(Tokens.keyword(tokens, index - 1))
                && Tokens.at(tokens, index + 1).is("is")
                && Tokens.at(tokens, test).is("null");
    }

    private static boolean isReadAsArray(List<Token> tokens, int index) {
        String before = Tokens.keyword(tokens, index - 1);
        String after = Tokens.keyword(tokens, index + 1);
        return (before.equals("(") && TAKES_ARRAY.contains(Tokens.keyword(tokens, index - 2)))
                || after.equals("::")
                || COMPARES_ARRAYS.contains(before)
                || COMPARES_ARRAYS.contains(after);
    }

    /** Keeps apart the uses of a value that meet different operands, and so may have different types. */
    private static String context(List<Token> tokens, int index, @Nullable SqlType cast) {
        Token before = Tokens.at(tokens, index - 1);
        return cast == null && before.kind() == Token.Kind.OPERATOR
                ? Tokens.keyword(tokens, index - 2) + before.text()
                : "";
    }

    private record Use(@Nullable String text, @Nullable SqlType cast, String context) {}
}

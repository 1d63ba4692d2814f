package io.rowcast.internal.dialect.postgres.typing;

import io.rowcast.internal.dialect.PolicyRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Syntax.Kind;
import io.rowcast.internal.syntax.SyntaxTrees;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** {@code current_setting}, and {@code current_user}, whose type {@code name} is a short text under the collation C. */
public final class PostgresPolicies implements PolicyRules {

    private static final int MAX_NAME_BYTES = 63;
    private static final Set<String> ROLES = Set.of("current_user", "current_role", "user");
    private static final Pattern CUSTOM_SETTING = Pattern.compile("[A-Za-z_][\\w$]*+(\\.[A-Za-z_][\\w$]*+)++");
    private static final Pattern NAME_TYPE = Pattern.compile("(?i)(pg_catalog\\.)?(name|\"name\")(\\[ ?])?");
    private static final Pattern TEXT_TYPE = Pattern.compile("(?i)(pg_catalog\\.)?(text|\"text\")");

    /** The operators and functions whose result depends on which deterministic collation is in force. */
    private static final Set<String> COLLATED = Set.of(
            "<",
            "<=",
            ">",
            ">=",
            "ilike",
            "~~*",
            "!~~*",
            "~",
            "~*",
            "!~",
            "!~*",
            "lower",
            "upper",
            "initcap",
            "greatest",
            "least",
            "min",
            "max");

    @Override
    public boolean isRole(String keyword) {
        return ROLES.contains(keyword);
    }

    @Override
    public Optional<SettingCall> setting(Syntax call) {
        if (!builtInName(call).equals("current_setting")) {
            return Optional.empty();
        }
        List<Syntax> arguments = call.operands();
        Syntax name = arguments.isEmpty() ? call : arguments.get(0);
        if (name.kind() == Kind.CAST && TEXT_TYPE.matcher(name.text()).matches()) {
            name = name.operand(0);
        }
        boolean required = arguments.size() == 1;
        if (name.kind() != Kind.STRING
                || !(required || (arguments.size() == 2 && arguments.get(1).kind() == Kind.BOOLEAN))) {
            throw ErrorCode.NEEDS_REREAD.exception("the arguments of current_setting are not literals");
        }
        if (!CUSTOM_SETTING.matcher(name.text()).matches()) {
            throw ErrorCode.NEEDS_REREAD.exception("it reads the setting " + Token.excerpt(name.text())
                    + ", which is not a custom one like app.user_id");
        }
        return Optional.of(new SettingCall(
                name.text().toLowerCase(Locale.ROOT),
                required || arguments.get(1).text().equals("false")));
    }

    @Override
    public List<Token> asQuery(List<Token> body) {
        List<Token> query = new ArrayList<>(body);
        if (Tokens.at(body, 0).is("return")) {
            query.set(0, new Token(Token.Kind.WORD, "select", body.get(0).offset()));
        }
        return query;
    }

    @Override
    public Syntax withRoleAsText(Syntax expression, Predicate<Syntax> isRole) {
        Predicate<Syntax> isName = isRole.or(PostgresPolicies::isCastToName);
        if (isCollated(expression) && SyntaxTrees.has(expression, isName)) {
            throw ErrorCode.NEEDS_REREAD.exception("it orders a role's name, or changes or ignores its case");
        }
        boolean cast = isCastToName(expression);
        if (cast
                ? !fitsName(expression.operand(0), isRole)
                : expression.operands().stream().anyMatch(isRole)
                        && expression.operands().stream().anyMatch(PostgresPolicies::isLongLiteral)) {
            throw ErrorCode.NEEDS_REREAD.exception("it converts a value to the type name, which may cut it short");
        }
        Syntax mapped = SyntaxTrees.map(expression, operand -> withRoleAsText(operand, isRole));
        return cast
                ? new Syntax(Kind.CAST, expression.text().endsWith("]") ? "text[]" : "text", mapped.operands())
                : mapped;
    }

    private static boolean fitsName(Syntax value, Predicate<Syntax> isRole) {
        if (value.kind() == Kind.ARRAY
                || SyntaxTrees.is(value, Kind.FUNCTION, "coalesce")
                || isCastToName(value)
                || (value.kind() == Kind.CAST && TEXT_TYPE.matcher(value.text()).matches())) {
            return value.operands().stream().allMatch(operand -> fitsName(operand, isRole));
        }
        return isRole.test(value) || (value.kind() == Kind.STRING && !isLongLiteral(value));
    }

    private static boolean isLongLiteral(Syntax value) {
        return value.kind() == Kind.STRING && value.text().getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES;
    }

    private static boolean isCastToName(Syntax value) {
        return value.kind() == Kind.CAST && NAME_TYPE.matcher(value.text()).matches();
    }

    private static boolean isCollated(Syntax operation) {
        Kind kind = operation.kind();
        return kind == Kind.BETWEEN
                || ((kind == Kind.OPERATOR || kind == Kind.FUNCTION) && COLLATED.contains(builtInName(operation)));
    }

    private static String builtInName(Syntax call) {
        return call.text().replaceFirst("^pg_catalog\\.", "");
    }
}

package io.rowcast.internal.read;

import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.plan.WindowPlan;
import io.rowcast.internal.read.Binds.Bind;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The casts that a plan's binds need as parameters. Where nothing gives a literal a type, as in {@code 'a' is null}, the
 * database takes it for text, but it refuses a parameter. Nor can it tell a list from a string.
 */
final class BindCasts {

    /** Their names would not do in a cast. A list gets such a type only from an operand, which the database sees too. */
    private static final Set<TypeKind> LEFT_TO_CONTEXT = Set.of(TypeKind.ENUM, TypeKind.CHAR, TypeKind.OTHER);

    private final Map<Integer, Set<SqlType>> readAs = new HashMap<>();

    /** @param plan has an index for each use of a bind */
    BindCasts(SelectPlan plan) {
        collect(plan.filter());
        plan.outputs().forEach(output -> collect(output.value()));
        plan.order().items().forEach(item -> collect(item.value()));
        WindowPlan window = plan.window();
        if (window != null) {
            collect(window.time());
            collect(window.filter());
        }
    }

    /** Null where the database finds the type. */
    @Nullable
    SqlType of(int use, Bind bind) {
        if (!bind.isUntyped()) {
            return bind.type();
        }
        Set<SqlType> types = readAs.getOrDefault(use, Set.of());
        if (types.isEmpty()) {
            return null;
        }
        SqlType first = types.iterator().next();
        if (types.stream().anyMatch(type -> !type.name().equals(first.name()))) {
            return standingForAll(types);
        }
        return needsCast(bind.type(), first) ? first : null;
    }

    private void collect(Expr expr) {
        if (expr instanceof Expr.Bind bind) {
            readAs.computeIfAbsent(bind.index(), index -> new LinkedHashSet<>())
                    .add(bind.type().kind() == TypeKind.UNKNOWN ? SqlType.TEXT : bind.type());
        }
        expr.children().forEach(this::collect);
    }

    /** BETWEEN and IN read a literal on their left anew for each operand, but a parameter has one type. */
    private static SqlType standingForAll(Set<SqlType> types) {
        if (types.stream().allMatch(type -> type.kind().isText())) {
            // It gives way to both text and char(n).
            return SqlType.VARCHAR;
        }
        if (types.stream().allMatch(type -> type.kind().isInteger() || type.kind() == TypeKind.NUMERIC)) {
            return SqlType.NUMERIC;
        }
        throw ErrorCode.TYPE_MISMATCH.exception("a string or null bind before BETWEEN or IN is compared with the types "
                + types + ", but the database gives it only one. Cast it, or bind a value of the type");
    }

    private static boolean needsCast(SqlType given, SqlType type) {
        if (given.kind() == TypeKind.ARRAY && type.kind() == TypeKind.ARRAY) {
            TypeKind element = type.elementType().kind();
            return element != TypeKind.UNKNOWN && !LEFT_TO_CONTEXT.contains(element);
        }
        return type.kind() == TypeKind.TEXT;
    }
}

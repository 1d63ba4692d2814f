package io.rowcast.internal.dialect;

import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.type.Collation;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An expression while it is being typed.
 *
 * @param type its SQL type. That of {@code expr} differs after a conversion that leaves the value as it is
 * @param collation null for the database's default
 * @param variable whether it reads a column
 */
public record Operand(Expr expr, SqlType type, @Nullable Collation collation, Derivation derivation, boolean variable) {

    /** Where a collation comes from, in rising order of strength. */
    public enum Derivation {
        DEFAULT,
        COLUMN,
        /** Columns with different collations meet, so there is none. */
        CONFLICT,
        COLLATE_CLAUSE
    }

    public static Operand column(int position, SqlType type) {
        Collation collation = type.collation() == null && type.kind() == TypeKind.ARRAY
                ? type.elementType().collation()
                : type.collation();
        Derivation derivation = collation == null ? Derivation.DEFAULT : Derivation.COLUMN;
        return new Operand(new Expr.ColumnRef(position, type), type, collation, derivation, true);
    }

    /** A constant or a bind. */
    public static Operand of(Expr leaf) {
        return of(leaf, List.of());
    }

    /** The result of an operation. If it is text, it has the strongest collation of its inputs. */
    public static Operand of(Expr result, List<Operand> inputs) {
        boolean variable = inputs.stream().anyMatch(Operand::variable);
        Operand plain = new Operand(result, result.type(), null, Derivation.DEFAULT, variable);
        return plain.isCollatable() ? plain.collatedLike(inputs) : plain;
    }

    /** This operand under the strongest collation among it and the others. */
    public Operand collatedLike(List<Operand> others) {
        Operand merged = this;
        for (Operand other : others) {
            if (other.derivation.compareTo(merged.derivation) > 0) {
                merged = collated(other.collation, other.derivation);
            } else if (other.derivation == merged.derivation && !Objects.equals(other.collation, merged.collation)) {
                if (other.derivation == Derivation.COLLATE_CLAUSE) {
                    throw ErrorCode.TYPE_MISMATCH.exception("two COLLATE clauses disagree. Keep one of them");
                }
                merged = collated(null, Derivation.CONFLICT);
            }
        }
        return merged;
    }

    public Operand collated(@Nullable Collation newCollation, Derivation newDerivation) {
        return new Operand(expr, type, newCollation, newDerivation, variable);
    }

    /** The same value, seen as another type that holds it in the same way. */
    public Operand relabelled(SqlType newType) {
        return new Operand(expr, newType, collation, derivation, variable);
    }

    /** The same value, computed in another way. */
    public Operand withExpr(Expr newExpr) {
        return new Operand(newExpr, type, collation, derivation, variable);
    }

    public TypeKind kind() {
        return type.kind();
    }

    public boolean isCollatable() {
        TypeKind kind = (kind() == TypeKind.ARRAY ? type.elementType() : type).kind();
        return kind.isText() || kind == TypeKind.UNKNOWN;
    }

    public static List<Expr> exprs(List<Operand> operands) {
        return operands.stream().map(Operand::expr).toList();
    }
}

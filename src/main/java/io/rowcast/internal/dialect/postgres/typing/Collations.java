package io.rowcast.internal.dialect.postgres.typing;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.postgres.function.LetterCase;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.Collation;
import java.util.List;
import java.util.Objects;

/** Finds the collation under which an operation runs, and refuses those whose effect the engine cannot reproduce. */
final class Collations {

    private final DatabaseSchema schema;

    Collations(DatabaseSchema schema) {
        this.schema = schema;
    }

    Operand collate(Operand operand, String name) {
        if (!operand.isCollatable()) {
            Conversions.requireModelled(operand.type());
            throw ErrorCode.TYPE_MISMATCH.exception("COLLATE needs text, not " + operand.type());
        }
        Collation collation = name.equals("default")
                ? schema.defaultCollation()
                : schema.collations().get(name);
        if (collation == null) {
            throw ErrorCode.NEEDS_REREAD.exception("the catalog has no collation \"" + name + "\"");
        }
        return operand.collated(collation, Operand.Derivation.COLLATE_CLAUSE);
    }

    /** Equality, LIKE and searching go by bytes under any deterministic collation. */
    void requireBytewiseEquality(List<Operand> operands) {
        Collation collation = of(operands);
        if (!collation.deterministic()) {
            throw refusal("compares", collation);
        }
    }

    void requireCodePointOrder(List<Operand> operands) {
        Collation collation = of(operands);
        if (!collation.deterministic() || !collation.codePointOrder()) {
            throw refusal("orders", collation);
        }
    }

    Routine caseFunction(String name, List<Operand> operands) {
        Collation collation = of(operands);
        return LetterCase.function(name, collation.caseRules())
                .orElseThrow(() -> refusal("changes the case of", collation));
    }

    /** The collation in force; C where no text takes part. */
    Collation of(List<Operand> operands) {
        if (operands.stream().noneMatch(Operand::isCollatable)) {
            return Collation.C;
        }
        Operand merged = operands.get(0).collatedLike(operands);
        if (merged.derivation() == Operand.Derivation.CONFLICT) {
            throw ErrorCode.TYPE_MISMATCH.exception("columns with different collations meet. Choose one with COLLATE");
        }
        return Objects.requireNonNullElse(merged.collation(), schema.defaultCollation());
    }

    private static RowcastException refusal(String verb, Collation collation) {
        return ErrorCode.NEEDS_REREAD.exception("the query " + verb + " text under the collation \"" + collation.name()
                + "\", which the engine cannot reproduce. COLLATE \"C\" goes by code point");
    }
}

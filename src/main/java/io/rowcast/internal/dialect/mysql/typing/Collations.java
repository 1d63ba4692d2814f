package io.rowcast.internal.dialect.mysql.typing;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.mysql.value.MySqlTypes;
import io.rowcast.internal.dialect.mysql.value.TextRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.type.Collation;
import java.util.List;
import java.util.Objects;

/** Finds the collation under which an operation runs. A column's wins over that of a literal, which is the connection's. */
final class Collations {

    private final Collation ofConnection;

    Collations(DatabaseSchema schema) {
        this.ofConnection = schema.defaultCollation();
    }

    Collation of(List<Operand> operands) {
        Operand merged = operands.get(0).collatedLike(operands);
        if (merged.derivation() == Operand.Derivation.CONFLICT) {
            throw Conversions.refusal("mixes columns of different collations");
        }
        return Objects.requireNonNullElse(merged.collation(), ofConnection);
    }

    TextRules rules(List<Operand> operands) {
        Collation collation = of(operands);
        return TextRules.of(collation).orElseThrow(() -> Conversions.refusal("uses the collation " + collation.name()));
    }

    /** The call keeps the planner from taking the result for the column, which compares in another way. */
    Operand collate(Operand operand, String name) {
        Operand text = Conversions.toText(operand);
        Collation collation = TextRules.collation(name);
        if (!charset(collation).equals(charset(of(List.of(text))))) {
            throw ErrorCode.TYPE_MISMATCH.exception("the collation " + collation.name()
                    + " is not one of the character set " + charset(of(List.of(text))));
        }
        return Conversions.map("collate " + collation.name(), MySqlTypes.VARCHAR, text, value -> value)
                .collated(collation, Operand.Derivation.COLLATE_CLAUSE);
    }

    /** As strong as a column's, under the collation that it has. */
    Operand asColumn(Operand text) {
        return text.derivation() == Operand.Derivation.DEFAULT
                ? text.collated(ofConnection, Operand.Derivation.COLUMN)
                : text;
    }

    /** What a cast to {@code char} gives. */
    Operand recoded(Operand text) {
        return asColumn(Conversions.map("char", MySqlTypes.VARCHAR, text, value -> value)
                .collated(null, Operand.Derivation.DEFAULT));
    }

    static String charset(Collation collation) {
        return collation.name().split("_", 2)[0];
    }
}

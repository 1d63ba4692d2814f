package io.rowcast.internal.dialect.postgres.typing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.AggregateRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.postgres.value.ServerAnswers;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.type.Collation;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class PostgresAggregatesTest {

    private static final SqlType POINT = SqlType.of(TypeKind.OTHER, "point");

    private final AggregateRules rules = new PostgresExpressions(ServerAnswers.schema("UTC", 15)).aggregates();

    @Test
    void anyTypeIsCountedButOnlyNumbersAreAddedUp() {
        for (SqlType type : List.of(SqlType.TEXT, SqlType.INTERVAL, SqlType.JSON, POINT)) {
            assertThat(rules.aggregate("count", column(type), 0, false).type()).isEqualTo(SqlType.BIGINT);
            assertRefused(() -> rules.aggregate("avg", column(type), 0, false), "NEEDS_REREAD", "avg of type " + type);
        }
        assertRefused(() -> rules.aggregate("sum", null, Aggregate.ROWS, false), "NEEDS_REREAD", "sum of *");
        assertRefused(
                () -> rules.aggregate("bit_or", column(SqlType.INTEGER), 0, false), "NEEDS_REREAD", "function bit_or");
    }

    @Test
    void aUsersFunctionOfTheSameNameMightBeTheOneMeant() {
        AggregateRules shadowed = new PostgresExpressions(new DatabaseSchema(
                        Map.of(),
                        Map.of(),
                        Map.of(),
                        Collation.C,
                        Set.of("sum"),
                        Set.of("sum"),
                        List.of(),
                        ZoneOffset.UTC,
                        15))
                .aggregates();
        Operand amount = column(SqlType.INTEGER);
        assertRefused(() -> shadowed.aggregate("sum", amount, 0, false), "NEEDS_REREAD", "another function named sum");
        assertThat(shadowed.aggregate("pg_catalog.sum", amount, 0, false))
                .isEqualTo(rules.aggregate("sum", amount, 0, false));
    }

    @Test
    void keysThatCannotBeComparedAreRefused() {
        SqlType caseless = SqlType.TEXT.withCollation(new Collation("ci", false, false, Collation.CaseRules.UNKNOWN));
        for (SqlType type : List.of(caseless, SqlType.arrayOf(caseless))) {
            assertRefused(() -> rules.key(column(type)), "NEEDS_REREAD", "collation \"ci\"");
        }
        assertRefused(() -> rules.key(column(POINT)), "NEEDS_REREAD", "groups by type point");
        assertRefused(() -> rules.key(column(SqlType.JSON)), "TYPE_MISMATCH", "json cannot be grouped");
    }

    @Test
    void keysWithOneSpellingNeedNoEquality() {
        assertThat(List.of(SqlType.TEXT, SqlType.NUMERIC.withModifiers(9, 2), SqlType.CHAR.withModifiers(2, 0)))
                .allMatch(type -> rules.key(column(type)).equality() == null);
    }

    private static Operand column(SqlType type) {
        return Operand.column(0, type);
    }

    private static void assertRefused(ThrowingCallable call, String code, String reason) {
        assertThatThrownBy(call)
                .hasMessageContaining(reason)
                .isInstanceOfSatisfying(
                        RowcastException.class, e -> assertThat(e.code()).isEqualTo(code));
    }
}

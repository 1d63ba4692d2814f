package io.rowcast.internal.compile;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.postgres.PostgresDialect;
import io.rowcast.internal.fold.Lifetime;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.result.OpaqueKeys;
import io.rowcast.internal.sql.Analyzer;
import java.lang.ref.WeakReference;
import org.junit.jupiter.api.Test;

/** What the compiler remembers is bounded. */
class QueryCompilerTest {

    private static final String SMALL = "select * from t where a = 1";

    private final PostgresDialect dialect = new PostgresDialect();
    private final DatabaseSchema schema = dialect.readDdl("create table t (a int primary key, s text)");
    private final QueryCompiler compiler =
            new QueryCompiler(new Analyzer(dialect, schema), dialect.values(schema), new OpaqueKeys(null));

    @Test
    void shortTextsThatExpandPushOthersOut() {
        SelectPlan plan = compile(SMALL).plan();
        assertThat(compile(SMALL).plan()).isSameAs(plan);

        for (int i = 0; i < 8; i++) {
            compile("select a from t where " + "nullif(".repeat(14) + "a" + ", 1)".repeat(14) + " = " + i);
        }

        assertThat(compile(SMALL).plan()).isNotSameAs(plan);
    }

    @Test
    void rememberedPlanKeepsNoBind() {
        WeakReference<String> bind = compileWithOwnBind("select lower(?) from t where s = upper(?)");

        for (int i = 0; i < 10 && bind.get() != null; i++) {
            System.gc();
        }

        assertThat(bind.get()).isNull();
    }

    private WeakReference<String> compileWithOwnBind(String sql) {
        String bind = "Bind".repeat(2);
        compile(sql, bind, bind);
        return new WeakReference<>(bind);
    }

    private CompiledQuery compile(String sql, Object... binds) {
        return (CompiledQuery) compiler.compile(sql, text -> binds, Lifetime.UNLIMITED);
    }
}

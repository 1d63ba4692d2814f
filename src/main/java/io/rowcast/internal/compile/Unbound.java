package io.rowcast.internal.compile;

import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.operator.Bound;
import io.rowcast.internal.operator.Programs;
import io.rowcast.internal.operator.Projection;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.template.Binder;
import io.rowcast.internal.template.Lifted;
import io.rowcast.internal.vm.Binds;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Expressions over one row, compiled and waiting for a query's binds. */
final class Unbound {
    private final Programs programs;
    private final Binder binder;

    Unbound(List<Expr> expressions, ValueRules values) {
        List<Lifted> lifted = expressions.stream().map(Lifted::from).toList();
        this.programs = new Programs(lifted);
        this.binder = new Binder(lifted, values);
    }

    Bound bind(@Nullable Object[] binds) {
        return new Bound(programs, binder.hasParameters() ? binder.bind(binds) : Binds.NONE);
    }

    /** Of a lone expression that reads no row: its value, null, or the {@link Doubt} that it fails with. */
    @Nullable
    Object value(@Nullable Object[] binds) {
        return new Projection(bind(binds), -1).of(new Object[0])[0];
    }
}

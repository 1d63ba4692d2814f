package io.rowcast.internal.template;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.type.Sizes;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.vm.Binds;
import io.rowcast.internal.vm.Frame;
import io.rowcast.internal.vm.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Computes the parameters of some templates, numbered on from one to the next, from a query's own binds. */
public final class Binder {

    private final ValueRules values;
    private final List<SqlType> parameterTypes = new ArrayList<>();
    private final List<Node> constants = new ArrayList<>();
    private final List<Symmetry> symmetries = new ArrayList<>();

    /** Each use of a bind, because two uses of one may give it different types. */
    private final List<Expr.Bind> inputs = new ArrayList<>();

    private final List<SqlType> inputTypes = new ArrayList<>();

    /** For each use, the first that takes the same bind as the same type, so that a large one is converted once. */
    private final int[] firstUses;

    private final long literalsSize;

    public Binder(List<Lifted> expressions, ValueRules values) {
        this.values = values;
        // BETWEEN, IN and the like repeat a literal that was written once.
        Set<Expr.Constant> literals = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Lifted lifted : expressions) {
            for (Symmetry symmetry : Symmetry.in(lifted.template())) {
                symmetries.add(
                        new Symmetry(constants.size() + symmetry.first(), symmetry.width(), symmetry.operands()));
            }
            for (Expr.Bind parameter : Templates.leaves(lifted.template(), Expr.Bind.class)) {
                parameterTypes.add(parameter.type());
            }
            for (Expr constant : lifted.constants()) {
                constants.add(Node.compile(Templates.replaceBinds(constant, this::asInput)));
                literals.addAll(Templates.leaves(constant, Expr.Constant.class));
            }
        }
        literalsSize = literals.stream()
                .mapToLong(literal -> Sizes.asWritten(literal.value()))
                .sum();
        Map<Expr.Bind, Integer> seen = new HashMap<>();
        firstUses = IntStream.range(0, inputs.size())
                .map(use -> seen.computeIfAbsent(inputs.get(use), bind -> use))
                .toArray();
    }

    public boolean hasParameters() {
        return !constants.isEmpty();
    }

    /**
     * A constant whose evaluation fails, such as {@code 1/0}, becomes a parameter that fails wherever it is read.
     *
     * @throws RowcastException if a bind is not a value of its type, only the database can compute a constant, or
     *     the constants are too large
     */
    public Binds bind(@Nullable Object[] queryBinds) {
        @Nullable Object[] converted = new Object[inputs.size()];
        long inputSize = literalsSize;
        for (int i = 0; i < converted.length; i++) {
            int first = firstUses[i];
            converted[i] = first < i
                    ? converted[first]
                    : convert(inputs.get(i), queryBinds[inputs.get(i).index()]);
            inputSize += first < i ? 0 : Sizes.asWritten(converted[i]);
        }
        Frame frame = new Frame().on(Binds.of(inputTypes, converted), inputSize);
        @Nullable Object[] parameters = new Object[constants.size()];
        for (int i = 0; i < parameters.length; i++) {
            parameters[i] = constants.get(i).cell(frame);
        }
        if (!symmetries.isEmpty()) {
            sortSymmetries(parameters);
        }
        return Binds.of(parameterTypes, parameters);
    }

    private void sortSymmetries(@Nullable Object[] parameters) {
        for (int i = 0; i < parameters.length; i++) {
            // Otherwise the same number would sort differently as an Integer and as a Long.
            if (parameters[i] instanceof Number number
                    && parameterTypes.get(i).kind().isInteger()) {
                parameters[i] = number.longValue();
            }
        }
        symmetries.forEach(symmetry -> symmetry.sort(parameters));
    }

    private Expr.Bind asInput(Expr.Bind bind) {
        inputs.add(bind);
        inputTypes.add(bind.type());
        return new Expr.Bind(inputs.size() - 1, bind.type(), false);
    }

    private @Nullable Object convert(Expr.Bind bind, @Nullable Object value) {
        try {
            return value == null ? null : values.convert(bind.type(), value);
        } catch (EvaluationException e) {
            throw ErrorCode.INVALID_VALUE.exception(
                    "bind " + (bind.index() + 1) + " is not a value of type " + bind.type() + ": " + e.getMessage(), e);
        } catch (RowcastException refusal) {
            throw ErrorCode.about("bind " + (bind.index() + 1), refusal);
        }
    }
}

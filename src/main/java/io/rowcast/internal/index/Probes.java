package io.rowcast.internal.index;

import io.rowcast.internal.template.Templates;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.vm.Binds;
import io.rowcast.internal.vm.Doubt;
import io.rowcast.internal.vm.Frame;
import io.rowcast.internal.vm.Node;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The registers of one table, laid out as {@link Atoms} describes, and the probes that fill them from a row. Register
 * {@link #ALWAYS} holds 0.
 */
final class Probes {

    static final int ALWAYS = 0;

    /** Every probe runs for every row, so the kinds that have no natural limit get one. */
    static final int MAX_EXPRESSIONS = 192;

    /** Apart from the others, so that {@code amount + ?} with ever new constants cannot crowd them out. */
    static final int MAX_EXPRESSIONS_WITH_CONSTANTS = 64;

    private final Numbering<Probe> numbers = new Numbering<>();
    private final Frame frame = new Frame();
    private Loader[] loaders = {};
    private long[] registers = {0, Atoms.stateOf(0)};
    private final BitSet inDoubt = new BitSet();

    long[] registers() {
        return registers;
    }

    /** Whether the last row left this register missing or failed. */
    boolean isInDoubt(int register) {
        return inDoubt.get(register);
    }

    /** Fills the registers. Returns whether all are certain. */
    boolean load(@Nullable Object[] row) {
        long[] out = registers;
        boolean certain = true;
        for (Loader loader : loaders) {
            Object cell = loader.column >= 0 ? row[loader.column] : loader.evaluate(frame, row);
            long code;
            if (loader.integer && cell instanceof Integer number) {
                code = number;
            } else if (loader.integer && cell instanceof Long number) {
                code = number;
            } else if (loader.text && cell instanceof String text) {
                code = Probe.textCode(text);
            } else if (cell == null && loader.nullness) {
                code = 1;
            } else if (cell == null) {
                out[loader.register + 1] = Atoms.NULL_STATE;
                continue;
            } else if (Cells.isMissing(cell)) {
                if (certain) {
                    inDoubt.clear();
                    certain = false;
                }
                inDoubt.set(loader.register);
                continue;
            } else {
                code = loader.probe.encode(cell);
            }
            out[loader.register] = code;
            out[loader.register + 1] = Atoms.stateOf(code);
        }
        return certain;
    }

    boolean hasRoomFor(Set<Probe> derived) {
        if (derived.stream().allMatch(numbers::contains)) {
            return true;
        }
        Set<Probe> all = new HashSet<>(derived);
        Arrays.stream(loaders)
                .map(loader -> loader.probe)
                .filter(Probe::isDerived)
                .forEach(all::add);
        long withConstants = all.stream()
                .filter(probe -> probe.operand().binds() != Binds.NONE)
                .count();
        return withConstants <= MAX_EXPRESSIONS_WITH_CONSTANTS && all.size() - withConstants <= MAX_EXPRESSIONS;
    }

    int acquire(Probe probe) {
        int register = 2 * numbers.acquire(probe);
        if (numbers.size() > loaders.length) {
            loaders = Arrays.copyOf(loaders, loaders.length + 1);
            loaders[loaders.length - 1] = new Loader(probe, register);
            registers = Arrays.copyOf(registers, Math.max(registers.length, register + 2));
        }
        return register;
    }

    int release(Probe probe) {
        int register = 2 * numbers.release(probe);
        if (numbers.size() < loaders.length) {
            loaders = Arrays.stream(loaders)
                    .filter(loader -> loader.register != register)
                    .toArray(Loader[]::new);
        }
        return register;
    }

    private static final class Loader {
        final Probe probe;
        final int register;
        final int column;
        final boolean integer;
        final boolean text;
        final boolean nullness;
        private final Node program;

        Loader(Probe probe, int register) {
            this.probe = probe;
            this.register = register;
            this.column = probe.operand().column();
            this.integer = probe.encoding() == Probe.Encoding.INTEGER;
            this.text = probe.encoding() == Probe.Encoding.TEXT_CODE;
            this.nullness = probe.encoding() == Probe.Encoding.NULLNESS;
            this.program = Templates.compile(probe.operand().template(), 0);
        }

        /** A failure counts as missing here. The VM tells them apart when it judges the candidates. */
        @Nullable
        Object evaluate(Frame frame, @Nullable Object[] row) {
            Object cell = program.cell(frame.on(row, probe.operand().binds()));
            return cell instanceof Doubt ? Cells.MISSING : cell;
        }
    }
}

package io.rowcast.internal.index;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The filters on one table. The package's description explains the layout. */
public final class FilterIndex implements Search {

    private final Probes probes = new Probes();
    private final Numbering<Form> formNumbers = new Numbering<>();
    private final Map<List<Integer>, KeyTable> tablesByRegisters = new LinkedHashMap<>();
    private final Leaves leaves = new Leaves();
    private final SlotMap seen = new SlotMap();
    private final LeafScanner scanner;
    private KeyTable[] tables = {};
    private int overlappingFilters;

    public FilterIndex(Slots<?> filters) {
        this.scanner = new LeafScanner(filters);
    }

    /** Indexes a filter that has its slot. */
    public void add(Filter filter) {
        AccessPlan plan = new AccessPlan(filter.term(), filter, true);
        if (!probes.hasRoomFor(plan.derivedProbes())) {
            filter.columnsOnly = true;
            plan = new AccessPlan(filter.term(), filter, false);
        }
        overlappingFilters += plan.isOverlapping() ? 1 : 0;
        for (Access access : plan.accesses()) {
            PackedAccess packed = new PackedAccess(access, filter.slot, probes::acquire, this::acquire);
            KeyTable table = tablesByRegisters.get(packed.keyRegisters);
            if (table == null) {
                table = new KeyTable(
                        packed.keyRegisters.stream().mapToInt(Integer::intValue).toArray(), packed.key);
                tablesByRegisters.put(packed.keyRegisters, table);
                tables = tablesByRegisters.values().toArray(KeyTable[]::new);
            }
            table.add(packed.key, packed.posting);
        }
        scanner.codes = probes.registers();
    }

    public void remove(Filter filter) {
        AccessPlan plan = new AccessPlan(filter.term(), filter, !filter.columnsOnly);
        overlappingFilters -= plan.isOverlapping() ? 1 : 0;
        for (Access access : plan.accesses()) {
            PackedAccess packed = new PackedAccess(access, filter.slot, probes::release, this::release);
            KeyTable table = Objects.requireNonNull(tablesByRegisters.get(packed.keyRegisters));
            table.remove(packed.key, packed.posting);
            if (table.isEmpty()) {
                tablesByRegisters.remove(packed.keyRegisters);
                tables = tablesByRegisters.values().toArray(KeyTable[]::new);
            }
        }
    }

    @Override
    public void find(@Nullable Object[] row, Hits hits) {
        leaves.count = 0;
        boolean certain = probes.load(row);
        if (certain) {
            search(probes.registers(), row, hits);
        } else {
            searchInDoubt(probes.registers(), row, hits);
        }
        if (hits.count > 1 && overlappingFilters > 0) {
            hits.removeRepeats(seen);
        }
    }

    private void search(long[] codes, @Nullable Object[] row, Hits hits) {
        for (int first = 0; first < tables.length; first += Long.SIZE) {
            long sought = 0;
            for (int i = first; i < Math.min(tables.length, first + Long.SIZE); i++) {
                sought |= tables[i].seek(codes) ? 1L << i : 0;
            }
            for (; sought != 0; sought &= sought - 1) {
                KeyTable table = tables[first + Long.numberOfTrailingZeros(sought)];
                int cell = table.found(codes);
                if (cell != KeyTable.ABSENT) {
                    gather(table, cell, codes, true, hits);
                }
            }
        }
        if (leaves.count > 0) {
            leaves.prefetch();
            for (int i = 0; i < leaves.count; i++) {
                scanner.scan(leaves.items[i], row, hits);
            }
        }
    }

    /** A register that is in doubt prunes nothing, and the VM judges all that the others let through. */
    private void searchInDoubt(long[] codes, @Nullable Object[] row, Hits hits) {
        Hits candidates = new Hits();
        for (KeyTable table : tables) {
            boolean anyKey = Arrays.stream(table.registers).anyMatch(probes::isInDoubt);
            (anyKey ? IntStream.range(0, table.capacity()) : IntStream.of(table.find(codes)))
                    .filter(cell -> cell != KeyTable.ABSENT)
                    .forEach(cell -> gather(table, cell, codes, false, candidates));
        }
        for (int i = 0; i < leaves.count; i++) {
            Postings.addSlots(leaves.items[i], candidates);
        }
        candidates.removeRepeats(seen);
        for (int i = 0; i < candidates.count; i++) {
            scanner.judge(candidates.slots[i], row, hits);
        }
    }

    /** Adds a cell's lone posting to the hits, or its leaves to those to scan. */
    private void gather(KeyTable table, int cell, long[] codes, boolean certain, Hits hits) {
        int slot = table.loneSlot(cell);
        if (slot >= 0) {
            hits.add(slot);
            return;
        }
        long[] leaf = table.leaf(cell);
        SortedBucket sorted = leaf == null ? table.sorted(cell) : null;
        if (sorted != null) {
            for (SortedRun run : sorted.runs()) {
                if (!certain && probes.isInDoubt(run.register)) {
                    run.gatherAll(leaves);
                } else if (Atoms.nullity(codes, run.register) == 0) {
                    run.search(codes[run.register], leaves);
                }
            }
        } else if (leaf != null) {
            leaves.add(leaf, table.leafLength(cell));
        }
    }

    private int acquire(Form form) {
        int number = formNumbers.acquire(form);
        if (number >= scanner.forms.length) {
            scanner.forms = Arrays.copyOf(scanner.forms, 2 * number);
        }
        if (scanner.forms[number] == null) {
            scanner.forms[number] = form;
        }
        return number;
    }

    private int release(Form form) {
        int number = formNumbers.release(form);
        if (!formNumbers.isUsed(number)) {
            scanner.forms[number] = null;
        }
        return number;
    }
}

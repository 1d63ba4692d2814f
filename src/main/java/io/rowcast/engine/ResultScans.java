package io.rowcast.engine;

import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.retain.Scan;
import io.rowcast.internal.retain.ScanSpec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The scans of one retained result, in the order of its plan. */
final class ResultScans {
    private final RetainedResult result;
    private final List<ScanSpec> specs;

    private List<SharedScan> claimed = List.of();
    /** From a restore until they are claimed: the fingerprint of each one's store. */
    private List<Long> saved = List.of();

    private boolean durable;

    ResultScans(RetainedResult result, List<ScanSpec> specs) {
        this.result = result;
        this.specs = specs;
    }

    boolean areClaimed() {
        return !claimed.isEmpty();
    }

    boolean areSaved() {
        return !saved.isEmpty();
    }

    boolean areLive() {
        return areClaimed() && claimed.stream().allMatch(shared -> shared.scan.isLive());
    }

    boolean haveBeenRead() {
        return areSaved() || (areClaimed() && claimed.stream().allMatch(SharedScan::hasBeenRead));
    }

    boolean needRead() {
        return claimed.stream().anyMatch(SharedScan::needsRead);
    }

    long bytes() {
        return claimed.stream().mapToLong(shared -> shared.scan.bytes()).sum();
    }

    Scan scanOf(ScanSpec spec) {
        return claimed.get(specs.indexOf(spec)).scan;
    }

    void claim(RetainedTables tables) {
        claimed = specs.stream()
                .map(spec -> tables.choose(spec).claim(spec, result))
                .toList();
    }

    /** Claims them in the stores that they were saved in, which have their rows; or none, if a store is gone. */
    void reclaim(RetainedTables tables, boolean staysDurable) {
        List<SharedRows> stores = new ArrayList<>();
        for (int i = 0; i < saved.size(); i++) {
            Stream.ofNullable(tables.find(specs.get(i), saved.get(i))).forEach(stores::add);
        }
        saved = List.of();
        if (stores.size() == specs.size()) {
            claimed = IntStream.range(0, specs.size())
                    .mapToObj(i -> stores.get(i).claim(specs.get(i), result))
                    .toList();
            for (SharedScan shared : claimed) {
                if (!shared.scan.isLive()) {
                    shared.rows.store.activate(shared.scan);
                }
            }
            setDurable(staysDurable);
        }
    }

    /** The read of the first that needs one; null if there is none, or it must wait. */
    @Nullable
    FencedRead startRead(ScanLoads loads) {
        for (int i = 0; i < claimed.size(); i++) {
            SharedScan shared = claimed.get(i);
            shared.activateIfCovered();
            if (shared.needsRead()) {
                return loads.admit(result) ? new ScanRead(result, shared, i) : null;
            }
        }
        return null;
    }

    /** Says whether their rows are saved. They must be live for that. Returns whether this changes anything. */
    boolean setDurable(boolean newDurable) {
        boolean changes = durable != newDurable;
        if (changes) {
            durable = newDurable;
            claimed.forEach(shared -> shared.countDurableUser(newDurable ? 1 : -1));
        }
        return changes;
    }

    void leave() {
        setDurable(false);
        List<SharedScan> former = claimed;
        claimed = List.of();
        saved = List.of();
        former.forEach(shared -> shared.leave(result));
    }

    /** Stores keep these bytes. */
    void write(DataOutput out) throws IOException {
        List<Long> stores = durable
                ? claimed.stream().map(shared -> shared.rows.saved.fingerprint).toList()
                : saved;
        CellCodec.writeCells(out, stores.toArray());
    }

    void read(DataInput in) throws IOException {
        saved = Arrays.stream(CellCodec.readCells(in)).map(Long.class::cast).toList();
    }
}

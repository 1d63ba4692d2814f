package io.rowcast.internal.fold;

import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.result.KeyHash;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.stage.HeapEstimate;
import io.rowcast.internal.totals.Totals;
import io.rowcast.internal.type.Cells;
import it.unimi.dsi.fastutil.objects.Object2ObjectArrayMap;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One group. It is its own key in a table of groups, since a million entries more would cost as much again. */
final class Group {

    private static final int MAX_LISTED_SPELLINGS = 8;

    /** Its first {@link #width} cells count. */
    private @Nullable Object[] identity;

    private int width;
    private int hash;

    /** As one of its rows prints them. */
    @Nullable
    Object[] keys;

    /** Its number among its table's totals. */
    int totals;

    /** In {@link Changes}, how many row changes it stands for. In a fold, how often the transaction at hand touches it. */
    int changes;

    /** Its row in the result, while its fold has so few groups that keeping it is cheaper than computing it again. */
    @Nullable
    Object @Nullable [] row;

    /** How many rows print its keys in each way, where there can be several. */
    private @Nullable Map<RowKey, Long> spellings;

    private long allSpellingBytes;

    Group(@Nullable Object[] keys, @Nullable Object[] identity) {
        this.keys = keys;
        this.identity = identity;
        this.width = identity.length;
        this.hash = KeyHash.of(identity, width);
    }

    /** Makes it equal to the group of an input row, for a look-up that allocates nothing. */
    Group standingFor(@Nullable Object[] input, int keyCount) {
        identity = input;
        width = keyCount;
        hash = KeyHash.of(input, keyCount);
        return this;
    }

    /** The same group without rows, for another table. */
    Group copy() {
        return new Group(keys, identity);
    }

    Map<RowKey, Long> spellings() {
        return spellings == null ? Map.of() : spellings;
    }

    void forgetSpellings() {
        spellings = null;
        allSpellingBytes = 0;
    }

    /** About how much heap its spellings take, if it has more than the one that its weight allows for. */
    long spellingBytes() {
        return spellings == null || spellings.size() < 2 ? 0 : allSpellingBytes;
    }

    void countSpelling(RowKey spelling, long rows) {
        if (spellings == null) {
            spellings = new Object2ObjectArrayMap<>(1);
        }
        int before = spellings.size();
        spellings.merge(spelling, rows, (held, more) -> held + more == 0 ? null : held + more);
        if (spellings.size() != before) {
            allSpellingBytes += (spellings.size() - before) * HeapEstimate.ofRow(spelling.cells());
        }
        if (spellings.size() > MAX_LISTED_SPELLINGS && spellings instanceof Object2ObjectArrayMap) {
            spellings = new LinkedHashMap<>(spellings);
        }
    }

    /** The database prints the keys of a row that the group has. They stay as they are while such a row is left. */
    void respell() {
        if (spellings != null && !spellings.isEmpty() && !spellings.containsKey(new RowKey(keys))) {
            keys = spellings.keySet().iterator().next().cells();
        }
    }

    /** All but its keys. Stores keep these bytes. */
    void write(DataOutput out, Totals among) throws IOException {
        among.write(out, totals);
        out.writeInt(spellings().size());
        for (Map.Entry<RowKey, Long> spelling : spellings().entrySet()) {
            CellCodec.writeCells(out, spelling.getKey().cells());
            out.writeLong(spelling.getValue());
        }
    }

    void read(DataInput in, Totals among) throws IOException {
        among.read(in, totals);
        for (int left = in.readInt(); left > 0; left--) {
            countSpelling(new RowKey(CellCodec.readCells(in)), in.readLong());
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Group that) || hash != that.hash) {
            return false;
        }
        for (int i = 0; i < width; i++) {
            if (!Cells.same(identity[i], that.identity[i])) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        return hash;
    }
}

package io.rowcast.spring.internal.kafka.cluster;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.durable.Entries;
import io.rowcast.spring.internal.setup.Bytes;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * An instance's message to the lease holder, to start again with these tables and the present schema.
 *
 * @param epoch of the edition that does not serve it
 * @param tables each one's schema and name
 */
record Wish(long epoch, Set<List<String>> tables) {

    static Wish of(long epoch, Set<Table> tables) {
        return new Wish(
                epoch,
                tables.stream()
                        .map(table -> List.of(table.schema(), table.name()))
                        .collect(Collectors.toSet()));
    }

    /** Longer than that of a transaction's. */
    static byte[] key(long firstHistory) {
        return ByteBuffer.allocate(Long.BYTES + 1).putLong(firstHistory).array();
    }

    static Wish parse(byte[] bytes) {
        return Entries.read(bytes, in -> {
            long epoch = in.readLong();
            Set<List<String>> tables = new HashSet<>();
            for (int left = in.readInt(); left > 0; left--) {
                tables.add(List.of(Bytes.readText(in), Bytes.readText(in)));
            }
            return new Wish(epoch, tables);
        });
    }

    byte[] toBytes() {
        return Entries.value(out -> {
            out.writeLong(epoch);
            out.writeInt(tables.size());
            for (List<String> table : tables) {
                Bytes.writeText(out, table.get(0));
                Bytes.writeText(out, table.get(1));
            }
        });
    }
}

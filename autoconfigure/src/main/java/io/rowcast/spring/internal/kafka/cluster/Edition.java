package io.rowcast.spring.internal.kafka.cluster;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.durable.Entries;
import io.rowcast.spring.internal.setup.Bytes;
import io.rowcast.spring.internal.source.pieces.Outline;
import io.rowcast.spring.internal.store.Sha256;
import io.rowcast.spring.internal.store.Store;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the lease holder publishes, and how far the broker has acknowledged it, as the store's feed has it.
 *
 * @param gap why its history began; empty for the first
 */
record Edition(Place place, Outline outline, String gap) {
    private static final String STATE = "feed";
    private static final byte START = 0;
    private static final byte PLACE = 1;
    private static final byte NOTES = 2;

    /** Null until a holder has started. */
    static @Nullable Edition read(Store store) {
        if (!store.isSplit()) {
            return null;
        }
        Map<Byte, byte[]> entries = entries(store);
        byte[] start = entries.get(START);
        byte[] place = entries.get(PLACE);
        if (start == null || place == null) {
            return null;
        }
        Place reached =
                Entries.read(place, in -> new Place(in.readLong(), in.readLong(), Bytes.readText(in), in.readLong()));
        return Entries.read(start, in -> new Edition(reached, Outline.parse(Bytes.readBytes(in)), Bytes.readText(in)));
    }

    /** Those of the source, which only the holder needs. */
    static @Nullable ByteBuffer readNotes(Store store) {
        byte[] notes = entries(store).get(NOTES);
        return notes == null ? null : ByteBuffer.wrap(Entries.read(notes, Bytes::readBytes));
    }

    /** Differs from store to store, so that applications which share a topic by mistake take none of each other's messages. */
    static long firstHistory(Store store) {
        return ByteBuffer.wrap(Sha256.prefix(store.keySecret(), Long.BYTES)).getLong();
    }

    static void write(Place place, Store.Writer writer) {
        writer.put(STATE, new byte[] {PLACE}, Entries.value(out -> {
            out.writeLong(place.history());
            out.writeLong(place.epoch());
            Bytes.writeText(out, place.position());
            out.writeLong(place.offset());
        }));
    }

    @SuppressWarnings("ByteBufferBackingArray") // Notes wrap a whole array.
    static void write(ByteBuffer notes, Store.Writer writer) {
        writer.put(STATE, new byte[] {NOTES}, Entries.value(out -> Bytes.writeBytes(out, notes.array())));
    }

    long epoch() {
        return place.epoch();
    }

    void writeStart(Store.Writer writer) {
        writer.put(STATE, new byte[] {START}, Entries.value(out -> {
            Bytes.writeBytes(out, outline.toBytes());
            Bytes.writeText(out, gap);
        }));
    }

    /** Whether it has these tables, and was made from the same schema as their catalog. */
    boolean serves(Set<Table> tables, Catalog catalog) {
        Set<Table> all = outline.tables(catalog);
        return all.containsAll(tables) && all.size() == outline.watched().size() && outline.covers(all);
    }

    /** Whether the readers of an earlier one can go on with it. */
    boolean continues(Edition earlier) {
        return place.history() == earlier.place.history() && outline.equals(earlier.outline);
    }

    private static Map<Byte, byte[]> entries(Store store) {
        Map<Byte, byte[]> entries = new HashMap<>();
        try (Store feed = store.feed()) {
            feed.load(STATE, all -> all.forEachRemaining(entry -> entries.put(entry.getKey()[0], entry.getValue())));
        }
        return entries;
    }
}

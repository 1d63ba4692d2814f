package io.rowcast.spring.internal.durable;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.setup.Bytes;
import io.rowcast.spring.internal.store.database.StoreException;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;

/** What the values that this package stores have in common: a version, and the refusal of what cannot be read. */
public final class Entries {

    /** The first byte of each key. The engine's keys start otherwise. */
    static final byte OWN = 0;

    private static final int VERSION = 1;

    private Entries() {}

    public static byte[] value(Bytes.Writing contents) {
        return Bytes.of(out -> {
            out.writeByte(VERSION);
            contents.write(out);
        });
    }

    /** Refuses with a {@link StoreException} if it is damaged, or a later release's. */
    public static <T> T read(byte[] value, Bytes.Reading<T> contents) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(value))) {
            int version = in.readUnsignedByte();
            if (version != VERSION) {
                throw new StoreException(
                        StoreException.Kind.UNUSABLE,
                        "The store holds a subscription in format " + version + ", and this release reads format "
                                + VERSION + ". Run the release that wrote it, or a later one",
                        null);
            }
            return contents.read(in);
        } catch (IOException | IllegalArgumentException | NegativeArraySizeException | RowcastException e) {
            throw new StoreException(
                    StoreException.Kind.UNUSABLE,
                    "The store holds a subscription that cannot be read. Restore the store from a backup",
                    e);
        }
    }
}

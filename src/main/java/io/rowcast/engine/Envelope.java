package io.rowcast.engine;

import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.position.Positions;
import io.rowcast.internal.result.Bytes;
import io.rowcast.internal.result.CellCodec;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** What the stored state of a {@link DurableEngine} belongs to, and how far it has come. */
final class Envelope {

    static final String STATE = "envelope";
    static final int FORMAT = 1;

    // A checkpoint's own keys never start with a zero byte.
    private static final byte[] IDENTITY = {0, 1};
    private static final byte[] PROGRESS = {0, 2};

    private static final List<String> SUBJECTS = List.of("source", "authority", "dialect", "position type");

    /** The only kind that a {@link Fence} can compare. */
    private static final String POSITION_TYPE = "lsn";

    private final List<String> identity;
    private final EngineSettings settings;

    Envelope(Catalog catalog, EngineSettings settings, String source, String authority) {
        this.identity = List.of(source, authority, catalog.dialect().name(), POSITION_TYPE);
        this.settings = settings;
    }

    void requireSource(String source) {
        if (!identity.get(0).equals(source)) {
            throw ErrorCode.WRONG_SOURCE.exception(
                    "the transaction is from '" + source + "', but this engine follows '" + identity.get(0) + "'");
        }
    }

    /** The settings for an empty store. Opaque keys must outlive the process, so they have a secret. */
    EngineSettings newSettings() {
        if (settings.keySecret() != null) {
            return settings;
        }
        byte[] secret = new byte[32];
        new SecureRandom().nextBytes(secret);
        return settings.withKeySecret(secret);
    }

    /** A secret of the caller's stays out of the store, which has only its digest. */
    void writeIdentity(StateSink sink, EngineSettings chosen) {
        byte[] given = settings.keySecret();
        sink.put(STATE, IDENTITY.clone(), Bytes.of(out -> {
            out.writeByte(FORMAT);
            for (String part : identity) {
                CellCodec.writeText(out, part);
            }
            out.writeBoolean(given != null);
            CellCodec.writeCell(out, given == null ? chosen.keySecret() : Fingerprints.digest(given));
        }));
    }

    /** Refuses another's store, and returns the settings under which this one goes on. */
    EngineSettings open(StoredEntries stored) {
        return Bytes.read(stored.get(STATE, IDENTITY), in -> {
            Bytes.requireVersion(in, FORMAT);
            for (int i = 0; i < identity.size(); i++) {
                String was = CellCodec.readText(in);
                if (!was.equals(identity.get(i))) {
                    throw ErrorCode.STATE_MISMATCH.exception(
                            "the store is of " + SUBJECTS.get(i) + " '" + was + "', not '" + identity.get(i) + "'");
                }
            }
            boolean wasGiven = in.readBoolean();
            byte[] secret = (byte[]) Objects.requireNonNull(CellCodec.readCell(in));
            byte[] given = settings.keySecret();
            if (wasGiven != (given != null) || (given != null && !Arrays.equals(secret, Fingerprints.digest(given)))) {
                throw ErrorCode.STATE_MISMATCH.exception("the store was written under another key secret");
            }
            return wasGiven ? settings : settings.withKeySecret(secret);
        });
    }

    /** The number of subscriptions shows a store that was loaded in part. */
    record Progress(long revision, String boundary, int subscriptions) {

        static Progress read(StoredEntries stored) {
            return Bytes.read(stored.get(STATE, PROGRESS), in -> {
                Bytes.requireVersion(in, FORMAT);
                Progress progress = new Progress(in.readLong(), in.readUTF(), in.readInt());
                Positions.parse(progress.boundary);
                return progress;
            });
        }

        void write(StateSink sink) {
            sink.put(STATE, PROGRESS.clone(), Bytes.of(out -> {
                out.writeByte(FORMAT);
                out.writeLong(revision);
                out.writeUTF(boundary);
                out.writeInt(subscriptions);
            }));
        }
    }
}

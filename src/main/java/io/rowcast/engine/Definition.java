package io.rowcast.engine;

import io.rowcast.Change;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.result.Bytes;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.stage.Effect;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A subscription of a {@link DurableEngine} as it was asked for.
 *
 * @param fingerprint of its plan and its tables when it was registered
 */
record Definition(Request request, long fingerprint) {

    private static final String STATE_PREFIX = "subscription.";
    private static final byte[] KEY = {0, 1};

    /** Refuses the options that cannot be kept at a boundary, or restored from the store alone. */
    static void check(Request request) {
        ReadOptions options = request.reads();
        if (request.id() == null) {
            throw ErrorCode.INVALID_OPTION.exception("a stored subscription needs an id. Use withId");
        }
        refuseIf(options.durability() != null, "durable: it names the state itself");
        refuseIf(options.start() != null, "after: a subscription starts at the boundary");
        refuseIf(options.plan() != null, "reread: an inspection cannot be stored");
        refuseIf(options.viewer() != null, "a caller: a restore has no rules to hold it to");
        refuseIf(!options.lifetime().isUnlimited(), "withRetention or closeAfter: it is not given the time");
    }

    static String stateOf(String id) {
        return STATE_PREFIX + id;
    }

    /** Null if the state is not a subscription's. */
    static @Nullable String idOf(String state) {
        return state.startsWith(STATE_PREFIX) ? state.substring(STATE_PREFIX.length()) : null;
    }

    static Definition read(StoredEntries stored, String id, StoredFormat format) {
        return Bytes.read(stored.get(stateOf(id), KEY), in -> {
            Bytes.requireVersion(in, Envelope.FORMAT);
            long fingerprint = in.readLong();
            String consumer = CellCodec.readText(in);
            Query query = format.readQuery((byte[]) Objects.requireNonNull(CellCodec.readCell(in)));
            List<Change.Kind> kinds = new ArrayList<>();
            for (Change.Kind kind : BatchReader.KINDS) {
                if (in.readBoolean()) {
                    kinds.add(kind);
                }
            }
            Request request = Request.of(consumer, query).withId(id).on(kinds.toArray(Change.Kind[]::new));
            request = in.readBoolean() ? request.withSnapshot() : request.withReads();
            request = in.readBoolean() ? request.allowReread() : request;
            long quota = in.readLong();
            return new Definition(quota == 0 ? request : request.withQuota(quota), fingerprint);
        });
    }

    String id() {
        return Objects.requireNonNull(request.id());
    }

    void write(StateSink sink, StoredFormat format) {
        sink.put(stateOf(id()), KEY.clone(), toBytes(format));
    }

    byte[] toBytes(StoredFormat format) {
        return Bytes.of(out -> {
            out.writeByte(Envelope.FORMAT);
            out.writeLong(fingerprint);
            CellCodec.writeText(out, request.consumer());
            CellCodec.writeCell(out, format.write(request.query()));
            for (Change.Kind kind : BatchReader.KINDS) {
                out.writeBoolean((request.kinds() & Effect.bit(kind)) != 0);
            }
            out.writeBoolean(request.reads().snapshot());
            out.writeBoolean(request.reads().rereadAllowed());
            out.writeLong(request.reads().quota());
        });
    }

    private static void refuseIf(boolean used, String option) {
        if (used) {
            throw ErrorCode.INVALID_OPTION.exception("a DurableEngine takes no request with " + option);
        }
    }
}

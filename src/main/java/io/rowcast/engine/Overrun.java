package io.rowcast.engine;

import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.result.CellCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Why a subscription of tier RETAIN is not retained any longer.
 *
 * @param lastValid the last position at which its result was exact
 * @param limits sums up the limits that it ran into, so that it can try again under others
 */
record Overrun(String reason, String lastValid, long limits) {

    static @Nullable Overrun read(DataInput in) throws IOException {
        return in.readBoolean() ? new Overrun(CellCodec.readText(in), in.readUTF(), in.readLong()) : null;
    }

    /** Stores keep these bytes. */
    static void write(DataOutput out, @Nullable Overrun overrun) throws IOException {
        out.writeBoolean(overrun != null);
        if (overrun != null) {
            CellCodec.writeText(out, overrun.reason);
            out.writeUTF(overrun.lastValid);
            out.writeLong(overrun.limits);
        }
    }

    void report(Subscriber subscriber, Publisher publisher) {
        String message = reason + ". It has stopped, because REREAD is not allowed. Allow that, narrow its"
                + " filters, or raise the limit";
        publisher.report(subscriber, ErrorCode.QUOTA_EXCEEDED.name(), message, lastValid);
    }
}

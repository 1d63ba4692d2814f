package io.rowcast.spring.internal.source.pieces;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.engine.RowChange;
import io.rowcast.engine.StoredFormat;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.source.CaptureException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A part of one transaction. Its body is a run of row changes, or a part of a run that holds a very large row. Readers on one
 * thread may share it, and it is then decoded once.
 */
public final class Piece {
    /** What a piece takes beside its body: version, flags, epoch, index, predecessor, position, id and checksum. */
    static final int OVERHEAD = 2 + Long.BYTES + Integer.BYTES + 3 * Long.BYTES + Integer.BYTES;

    static final int ENDS_RUN = 1;
    static final int ENDS_TRANSACTION = 2;

    private static final int VERSION = 1;

    final int flags;
    final long epoch;

    /** Counts from 0 in each transaction. */
    final int index;

    /** Where the writer's last transaction ended, or where it started. */
    final long predecessor;

    // These two count only in a transaction's last piece.
    final long position;
    final long transactionId;

    final byte[] body;

    private @Nullable StoredFormat decodedBy;
    private List<RowChange> changes = List.of();

    Piece(int flags, long epoch, int index, long predecessor, long position, long transactionId, byte[] body) {
        this.flags = flags;
        this.epoch = epoch;
        this.index = index;
        this.predecessor = predecessor;
        this.position = position;
        this.transactionId = transactionId;
        this.body = body;
    }

    /** Refuses with a {@link CaptureException} if the bytes are not a piece that this release reads. */
    public static Piece parse(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        int end = bytes.length - Integer.BYTES;
        if (bytes.length < OVERHEAD || in.getInt(end) != checksum(bytes)) {
            throw new CaptureException("a message that should hold a transaction is damaged, or is not Rowcast's");
        }
        int version = in.get();
        if (version != VERSION) {
            throw new CaptureException("the instance that captures changes writes them in format " + version
                    + ", and this release reads format " + VERSION + ". Upgrade this instance");
        }
        return new Piece(
                in.get(),
                in.getLong(),
                in.getInt(),
                in.getLong(),
                in.getLong(),
                in.getLong(),
                Arrays.copyOfRange(bytes, in.position(), end));
    }

    /** Its writer's. */
    public long epoch() {
        return epoch;
    }

    public boolean endsTransaction() {
        return (flags & ENDS_TRANSACTION) != 0;
    }

    /** Where its transaction ends, if it is the last piece. */
    public String position() {
        return Positions.text(position);
    }

    boolean endsRun() {
        return (flags & ENDS_RUN) != 0;
    }

    /** For one whose body is a whole run. */
    List<RowChange> changes(StoredFormat format) {
        if (!format.equals(decodedBy)) {
            changes = BRIDGE.readChanges(format, body);
            decodedBy = format;
        }
        return changes;
    }

    byte[] toBytes() {
        byte[] bytes = new byte[OVERHEAD + body.length];
        ByteBuffer out = ByteBuffer.wrap(bytes);
        out.put((byte) VERSION).put((byte) flags).putLong(epoch).putInt(index);
        out.putLong(predecessor).putLong(position).putLong(transactionId).put(body);
        out.putInt(checksum(bytes));
        return bytes;
    }

    /** Of all but the last four bytes, in every version. */
    private static int checksum(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, bytes.length - Integer.BYTES);
        return (int) crc.getValue();
    }
}

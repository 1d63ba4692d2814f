package io.rowcast.engine;

import io.rowcast.internal.position.Positions;
import io.rowcast.internal.result.CellCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which transactions a read saw, and where the database's log ended just after. Immutable. */
public final class Fence {
    /** Stands for the id of a transaction that came without one. */
    static final long NO_ID = -1;

    /** In the place of the first unfinished id. */
    private static final long BY_POSITION = -1;

    private static final Pattern SNAPSHOT = Pattern.compile("(\\d{1,19}):(\\d{1,19}):([\\d,]*)");

    private final long firstUnfinished;
    private final long firstUnstarted;
    private final long[] running;
    private final String position;
    private final long end;

    private Fence(long firstUnfinished, long firstUnstarted, long[] running, String position) {
        this.firstUnfinished = firstUnfinished;
        this.firstUnstarted = firstUnstarted;
        this.running = running;
        this.position = position;
        this.end = Positions.parse(position);
    }

    /**
     * A PostgreSQL fence.
     *
     * @param snapshot the text of {@code pg_current_snapshot()}
     * @param position the text of {@code pg_current_wal_insert_lsn()}, read after it
     */
    public static Fence postgres(String snapshot, String position) {
        Matcher parts = SNAPSHOT.matcher(snapshot);
        if (!parts.matches()) {
            throw new IllegalArgumentException("A snapshot is written as 740:745:742, but this is " + snapshot);
        }
        long[] running = Arrays.stream(parts.group(3).split(",", -1))
                .filter(id -> !id.isEmpty())
                .mapToLong(Long::parseLong)
                .sorted()
                .toArray();
        return new Fence(Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2)), running, position);
    }

    /**
     * The fence of a source that numbers its transactions in commit order.
     *
     * @param transactionId of the last that the read saw, which saw all before it too
     * @param position where the source's log ended then, written as 0/1A2B3C8
     */
    public static Fence upTo(long transactionId, String position) {
        return new Fence(transactionId + 1, transactionId + 1, new long[0], position);
    }

    /**
     * For a database that makes transactions visible in the order of its log, as MySQL does. Their ids do not count.
     *
     * @param position up to which the read saw all of the log, and past which it saw nothing
     */
    public static Fence exactlyAt(String position) {
        return new Fence(BY_POSITION, 0, new long[0], position);
    }

    /** For rows that were not read: they have all the transactions up to a position, and none after it. */
    static Fence at(String position) {
        return new Fence(0, 0, new long[0], position);
    }

    /** Where the log ended just after the read began, written as {@code 0/1A2B3C8}. */
    public String position() {
        return position;
    }

    /** Whether a committed transaction was visible. Only the id's low 32 bits count, since a change stream has no more. */
    public boolean sees(long transactionId) {
        long id = firstUnstarted + lead(transactionId);
        return isExact() || id < firstUnfinished || (id < firstUnstarted && Arrays.binarySearch(running, id) < 0);
    }

    /** Whether a transaction that ends at this position committed after the read began, as all later ones then did. */
    public boolean isPassedBy(String transactionPosition) {
        return Long.compareUnsigned(Positions.parse(transactionPosition), end) > 0;
    }

    @Override
    public String toString() {
        return "fence at " + position;
    }

    /** Whether its position alone tells what the read saw. */
    boolean isExact() {
        return firstUnfinished == BY_POSITION;
    }

    /** Whether it can tell if the read saw a transaction that has not passed it. */
    boolean judges(long transactionId) {
        return transactionId != NO_ID || isExact();
    }

    /** Whether a stream that has come to this position has brought all that the read saw. */
    boolean isReachedBy(String streamPosition) {
        return Long.compareUnsigned(Positions.parse(streamPosition), end) >= 0;
    }

    /** Whether the read saw a transaction. One without an id is taken to be visible once it is in the log. */
    boolean covers(String transactionPosition, long transactionId) {
        return !isPassedBy(transactionPosition) && (transactionId == NO_ID || sees(transactionId));
    }

    /** How far an id is ahead of all that the read could see. */
    int lead(long transactionId) {
        return (int) (transactionId - firstUnstarted);
    }

    /** Stores keep these bytes. */
    static void write(DataOutput out, @Nullable Fence fence) throws IOException {
        out.writeBoolean(fence != null);
        if (fence != null) {
            out.writeLong(fence.firstUnfinished);
            out.writeLong(fence.firstUnstarted);
            CellCodec.writeCells(out, Arrays.stream(fence.running).boxed().toArray());
            out.writeUTF(fence.position);
        }
    }

    static @Nullable Fence read(DataInput in) throws IOException {
        if (!in.readBoolean()) {
            return null;
        }
        return new Fence(
                in.readLong(),
                in.readLong(),
                Arrays.stream(CellCodec.readCells(in))
                        .mapToLong(Long.class::cast)
                        .toArray(),
                in.readUTF());
    }

    static int compare(String left, String right) {
        return Long.compareUnsigned(Positions.parse(left), Positions.parse(right));
    }

    static String justAfter(String position) {
        return Positions.text(Positions.parse(position) + 1);
    }
}

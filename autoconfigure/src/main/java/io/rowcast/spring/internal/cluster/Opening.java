package io.rowcast.spring.internal.cluster;

import io.rowcast.spring.internal.setup.Bookmark;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.spring.internal.source.pieces.Outline;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;

/**
 * The relay's row that says what follows it. A holder writes one when it starts, and when its followers' requests change. No
 * transaction spans one.
 *
 * @param bookmark the holder has had every transaction up to here, and other connections can see them
 * @param afterGap whether capture itself has lost changes before the position
 * @param hasRows whether every transaction after the position follows; otherwise none does
 * @param requests those that it answers
 */
record Opening(Bookmark bookmark, boolean afterGap, boolean hasRows, Set<Long> requests, Outline outline) {

    private static final byte VERSION = 1;
    private static final int AFTER_GAP = 1;
    private static final int HAS_ROWS = 2;

    static Opening parse(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        int version = in.get();
        if (version != VERSION) {
            throw new CaptureException("the lease's holder relays changes in format " + version
                    + ", and this release reads format " + VERSION + ". Upgrade this instance");
        }
        int flags = in.get();
        String position = Positions.text(in.getLong());
        byte[] source = new byte[in.getInt()];
        in.get(source);
        Set<Long> requests = new HashSet<>();
        for (int left = in.getInt(); left > 0; left--) {
            requests.add(in.getLong());
        }
        byte[] outline = new byte[in.remaining()];
        in.get(outline);
        return new Opening(
                new Bookmark(position, new String(source, StandardCharsets.UTF_8)),
                (flags & AFTER_GAP) != 0,
                (flags & HAS_ROWS) != 0,
                requests,
                Outline.parse(outline));
    }

    String position() {
        return bookmark.position();
    }

    /** The same tables, for a follower that has come further. */
    Opening at(String position) {
        return new Opening(new Bookmark(position, bookmark.sourceIdentity()), afterGap, hasRows, requests, outline);
    }

    byte[] toBytes() {
        byte[] source = bookmark.sourceIdentity().getBytes(StandardCharsets.UTF_8);
        byte[] tables = outline.toBytes();
        ByteBuffer out = ByteBuffer.allocate(
                2 + 2 * Integer.BYTES + source.length + Long.BYTES * (1 + requests.size()) + tables.length);
        out.put(VERSION).put((byte) ((afterGap ? AFTER_GAP : 0) | (hasRows ? HAS_ROWS : 0)));
        out.putLong(Positions.parse(position()))
                .putInt(source.length)
                .put(source)
                .putInt(requests.size());
        requests.forEach(out::putLong);
        return out.put(tables).array();
    }
}

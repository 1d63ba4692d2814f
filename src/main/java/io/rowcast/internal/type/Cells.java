package io.rowcast.internal.type;

import org.jspecify.annotations.Nullable;

/** A row is an array of cells. A cell is a value, null for SQL NULL, or {@link #MISSING}. */
public final class Cells {

    /** The source did not send this cell. */
    public static final Object MISSING = Marker.MISSING;

    private Cells() {}

    public static boolean isMissing(@Nullable Object cell) {
        return cell == Marker.MISSING;
    }

    private enum Marker {
        MISSING
    }
}

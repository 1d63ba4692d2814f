package io.rowcast.internal.type;

/** Text in code point order, which is the order of its UTF-8 bytes and not that of {@link String#compareTo}. */
public enum CodePointOrdering implements Ordering {
    INSTANCE;

    @Override
    public int compare(Object left, Object right) {
        String a = (String) left;
        String b = (String) right;
        int shared = Math.min(a.length(), b.length());
        for (int i = 0; i < shared; i++) {
            if (a.charAt(i) != b.charAt(i)) {
                return weight(a.charAt(i)) - weight(b.charAt(i));
            }
        }
        return a.length() - b.length();
    }

    @Override
    public Object equalityKey(Object value) {
        return value;
    }

    @Override
    public boolean hasRank() {
        return true;
    }

    @Override
    public long rank(Object value) {
        return rank((String) value, 0, false);
    }

    /**
     * The first eight bytes, from {@code start}, of an encoding that keeps the order: one byte for ASCII, else three.
     *
     * @param last whether to rank the last text that starts with this one, and not the text itself
     */
    public static long rank(String text, int start, boolean last) {
        long bytes = 0;
        int free = Long.SIZE;
        for (int i = start; i < text.length() && free > 0; i++) {
            char unit = text.charAt(i);
            long code = unit < 0x80 ? unit : 0x800000 | weight(unit);
            free -= unit < 0x80 ? 8 : 24;
            bytes |= free >= 0 ? code << free : code >>> -free;
        }
        if (last && free > 0) {
            bytes |= -1L >>> (Long.SIZE - free);
        }
        return bytes ^ Long.MIN_VALUE;
    }

    /** Moves surrogates above the rest of the basic plane, where the code points that they encode are. */
    private static int weight(char unit) {
        if (unit < Character.MIN_SURROGATE) {
            return unit;
        }
        return unit <= Character.MAX_SURROGATE ? unit + 0x2000 : unit - 0x800;
    }
}

package io.rowcast.internal.type;

/**
 * The order of a word type, whose rank is exact. The integers share one ordering and the floats another, so either
 * side of a comparison may be any of them.
 */
public record WordOrdering(SqlType type) implements Ordering {

    public WordOrdering {
        if (type.kind().isInteger()) {
            type = SqlType.BIGINT;
        } else if (type.kind().isFloat()) {
            type = SqlType.DOUBLE;
        } else {
            type = type.withModifiers(SqlType.UNSET, 0);
        }
    }

    @Override
    public int compare(Object left, Object right) {
        return Long.compare(rank(left), rank(right));
    }

    @Override
    public Object equalityKey(Object value) {
        return rank(value);
    }

    @Override
    public boolean hasRank() {
        return true;
    }

    @Override
    public long rank(Object value) {
        return switch (type.kind()) {
            case BIGINT -> ((Number) value).longValue();
            case DOUBLE -> rankOfWord(Double.doubleToRawLongBits(((Number) value).doubleValue()));
            default -> Words.of(type, value);
        };
    }

    public long rankOfWord(long word) {
        return type.kind() == TypeKind.DOUBLE ? Words.floatRank(word) : word;
    }
}

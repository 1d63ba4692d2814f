package io.rowcast.internal.plan;

import java.util.Optional;

/** The comparisons. Only {@link #NOT_DISTINCT} is never NULL. */
public enum ComparisonOperator {
    EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL,
    /** IS NOT DISTINCT FROM. */
    NOT_DISTINCT;

    /** The comparison that a symbol of standard SQL stands for. */
    public static Optional<ComparisonOperator> ofSymbol(String symbol) {
        return switch (symbol) {
            case "=" -> Optional.of(EQUAL);
            case "<>" -> Optional.of(NOT_EQUAL);
            case "<" -> Optional.of(LESS);
            case "<=" -> Optional.of(LESS_OR_EQUAL);
            case ">" -> Optional.of(GREATER);
            case ">=" -> Optional.of(GREATER_OR_EQUAL);
            default -> Optional.empty();
        };
    }

    /** Whether it holds for operands that compared as {@code order}. */
    public boolean holds(int order) {
        return switch (this) {
            case EQUAL, NOT_DISTINCT -> order == 0;
            case NOT_EQUAL -> order != 0;
            case LESS -> order < 0;
            case LESS_OR_EQUAL -> order <= 0;
            case GREATER -> order > 0;
            case GREATER_OR_EQUAL -> order >= 0;
        };
    }

    /** The operator that means the same with its operands swapped. */
    public ComparisonOperator mirrored() {
        return switch (this) {
            case EQUAL, NOT_EQUAL, NOT_DISTINCT -> this;
            case LESS -> GREATER;
            case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
            case GREATER -> LESS;
            case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
        };
    }

    /** The operator that means NOT this, if there is one. */
    public Optional<ComparisonOperator> negated() {
        return switch (this) {
            case EQUAL -> Optional.of(NOT_EQUAL);
            case NOT_EQUAL -> Optional.of(EQUAL);
            case LESS -> Optional.of(GREATER_OR_EQUAL);
            case LESS_OR_EQUAL -> Optional.of(GREATER);
            case GREATER -> Optional.of(LESS_OR_EQUAL);
            case GREATER_OR_EQUAL -> Optional.of(LESS);
            case NOT_DISTINCT -> Optional.empty();
        };
    }
}

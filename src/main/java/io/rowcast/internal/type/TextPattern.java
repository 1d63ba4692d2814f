package io.rowcast.internal.type;

/** A compiled LIKE pattern. Patterns are values: two compiled from the same text and escape are equal. */
public interface TextPattern {

    /**
     * Tests a whole text, in time linear in its length and without allocating.
     *
     * @throws EvaluationException if the database would raise, which it never does for a text that lacks the prefix
     */
    boolean matches(String text);

    /** The most that {@link #matches} goes through, in the units of {@link Sizes}. */
    long cost(String text);

    /** What every matching text starts with; possibly empty. */
    String prefix();

    /** Whether the prefix is the only text that matches. */
    boolean matchesOnlyPrefix();

    /** Whether every text that starts with the prefix matches. */
    boolean matchesAllWithPrefix();
}

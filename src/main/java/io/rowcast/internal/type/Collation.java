package io.rowcast.internal.type;

/**
 * What the engine can reproduce of a collation.
 *
 * @param deterministic whether texts are equal only when their bytes are
 * @param codePointOrder whether it sorts by code point
 * @param caseRules how it changes case
 */
public record Collation(String name, boolean deterministic, boolean codePointOrder, CaseRules caseRules) {

    public static final Collation C = new Collation("C", true, true, CaseRules.ASCII);
    public static final Collation C_UTF8 = new Collation("C.UTF-8", true, true, CaseRules.SIMPLE_UNICODE);

    /** How {@code lower}, {@code upper} and ILIKE treat letters. */
    public enum CaseRules {
        /** Only A to Z change. */
        ASCII,
        /** Each code point maps to one, whatever the language. */
        SIMPLE_UNICODE,
        /** One code point may map to several, and context counts, as in ICU's root locale. */
        FULL_UNICODE,
        /** Rules that the engine cannot reproduce. */
        UNKNOWN
    }
}

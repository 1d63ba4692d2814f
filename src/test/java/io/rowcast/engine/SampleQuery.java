package io.rowcast.engine;

/**
 * A query on {@code sample} whose first column is {@code id}.
 *
 * @param inlined its text with a literal in the place of each bind
 */
record SampleQuery(Query query, String inlined) {

    static SampleQuery of(String sql) {
        return new SampleQuery(Query.of(sql), sql.replace("??", "?"));
    }

    static SampleQuery selecting(String expression) {
        return of("select id, " + expression + " from sample");
    }
}

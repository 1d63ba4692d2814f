package io.rowcast.spring.internal.store;

/** What is fixed for one source, and the epoch under which its cursors move. */
class SourceRow {

    String source = "";
    int shards;
    byte[] keySecret = {};
    long epoch;
    long checksum;
}

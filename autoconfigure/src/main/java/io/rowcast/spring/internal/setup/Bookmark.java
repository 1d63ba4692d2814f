package io.rowcast.spring.internal.setup;

/**
 * A place in one database's log, from which capture is to go on.
 *
 * @param position where the last transaction that was taken ends
 * @param sourceIdentity what capture gave as its source's identity when it delivered that transaction
 */
public record Bookmark(String position, String sourceIdentity) {}

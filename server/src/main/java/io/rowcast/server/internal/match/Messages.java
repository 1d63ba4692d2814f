package io.rowcast.server.internal.match;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Cuts a file into a parser's messages. It waits for no input beyond a message's end. */
interface Messages {

    /** Null after the last. */
    @Nullable
    ByteBuffer next() throws IOException;

    /** Where the latest one starts, counted from 1. */
    long line();
}

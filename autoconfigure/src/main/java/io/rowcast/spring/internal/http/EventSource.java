package io.rowcast.spring.internal.http;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** What an {@link EventStream} reads. */
interface EventSource {

    /** The reader's next event. Null if nothing waits, or nothing more will come, in which case the stream is ended. */
    byte @Nullable [] next(EventStream stream);

    /** A failure of one reader alone. Its event has no id and is not kept, so the next reader goes on as if it had not been. */
    byte[] farewell(String code, String message);

    /** The stream has ended. It may say so more than once. */
    void leave(EventStream stream);

    /** The fields are the lines that come before the data, each with its line break. */
    static byte[] event(String fields, byte[] data) {
        byte[] head = (fields + "data: ").getBytes(StandardCharsets.UTF_8);
        byte[] text = new byte[head.length + data.length + 2];
        ByteBuffer.wrap(text).put(head).put(data).put((byte) '\n').put((byte) '\n');
        return text;
    }
}

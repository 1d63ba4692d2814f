package io.rowcast.cdc;

import io.rowcast.RowcastException;
import io.rowcast.engine.Catalog;
import io.rowcast.internal.error.ErrorCode;
import java.nio.ByteBuffer;

/** What all formats share: the limit on a message's size, an error's place, and stopping at the first one. */
abstract class StreamParser implements ChangeParser {

    final StreamTables tables;
    final Feed feed = new Feed();

    private final int messageBytes;
    private long messages;
    private boolean spent;

    StreamParser(Catalog catalog, ParserSettings settings) {
        this.tables = new StreamTables(catalog, settings);
        this.messageBytes = settings.messageBytes();
    }

    static RowcastException malformed(String cause) {
        return ErrorCode.MALFORMED_MESSAGE.exception(cause);
    }

    /** MySQL's values are written unlike any other's. */
    static void requireDialect(Catalog catalog, String format, boolean mySql) {
        if (MySqlTables.serves(catalog) != mySql) {
            throw ErrorCode.UNSUPPORTED_DATABASE.exception(
                    format + (mySql ? " needs" : " cannot be read with") + " the dialect mysql");
        }
    }

    @Override
    public final void parse(ByteBuffer message, ChangeSink sink) {
        enter(sink);
        messages++;
        if (message.remaining() > messageBytes) {
            sink.abort();
            throw ErrorCode.LIMIT_EXCEEDED.exception("message " + messages + ": it has " + message.remaining()
                    + " bytes, and the limit is " + messageBytes);
        }
        try {
            read(message);
        } catch (RuntimeException e) {
            throw failed(e, sink, "message " + messages + place());
        }
        spent = false;
    }

    @Override
    public final void finish(ChangeSink sink) {
        enter(sink);
        try {
            feed.finish();
        } catch (RuntimeException e) {
            throw failed(e, sink, "after message " + messages);
        }
    }

    abstract void read(ByteBuffer message);

    /** Where in its message the last call of {@link #read} stopped, such as {@code ", byte 7"}; or nothing. */
    abstract String place();

    private void enter(ChangeSink sink) {
        if (spent) {
            throw new IllegalStateException("This parser has failed or finished. Start a new one at the last commit");
        }
        spent = true;
        feed.deliverTo(sink);
    }

    /** The sink's own exceptions pass as they are. */
    private RuntimeException failed(RuntimeException failure, ChangeSink sink, String place) {
        sink.abort();
        return failure instanceof RowcastException refusal && !feed.isInSink()
                ? ErrorCode.about(place, refusal)
                : failure;
    }
}

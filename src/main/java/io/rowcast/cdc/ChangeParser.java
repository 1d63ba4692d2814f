package io.rowcast.cdc;

import io.rowcast.RowcastException;
import io.rowcast.engine.Catalog;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * Reads the messages of one change stream, in order, and on one thread at a time.
 *
 * <pre>{@code
 * ChangeParser parser = ChangeParser.wal2json(catalog, ParserSettings.defaults());
 * ChangeSink sink = ChangeSink.dispatchingTo(engine, listener);
 * messages.forEach(message -> parser.parse(message, sink));
 * parser.finish(sink);
 * }</pre>
 *
 * <p>When a call fails, the open transaction is {@linkplain ChangeSink#abort aborted} and the parser is spent: what follows
 * a lost change cannot be trusted. Start a new one at the last commit.
 */
public interface ChangeParser {

    /** PostgreSQL's own binary format, each message without the replication protocol's header. */
    static ChangeParser pgoutput(Catalog catalog, ParserSettings settings) {
        return new PgOutputParser(catalog, settings);
    }

    /** Versions 1 and 2 of wal2json's format. */
    static ChangeParser wal2json(Catalog catalog, ParserSettings settings) {
        return new Wal2JsonParser(catalog, settings);
    }

    /** The values of Debezium's messages as JSON, with or without their schema. An empty message is a tombstone. */
    static ChangeParser debezium(Catalog catalog, ParserSettings settings) {
        return new DebeziumParser(catalog, settings);
    }

    /** Maxwell's JSON, for a catalog of MySQL's. */
    static ChangeParser maxwell(Catalog catalog, ParserSettings settings) {
        return new MaxwellParser(catalog, settings);
    }

    /**
     * Gives the sink what one message holds, which may be nothing.
     *
     * @param message from its position to its limit. It is neither changed nor kept
     * @throws RowcastException if it is malformed, does not fit the catalog or is past a limit. The detail has the place and
     *     the cause, and no row value
     */
    void parse(ByteBuffer message, ChangeSink sink);

    /** The same, for a message that is text. */
    default void parse(String message, ChangeSink sink) {
        parse(ByteBuffer.wrap(message.getBytes(StandardCharsets.UTF_8)), sink);
    }

    /**
     * Says that no message follows. That commits a transaction whose end the stream does not mark.
     *
     * @throws RowcastException if the stream has begun a transaction and not committed it
     */
    void finish(ChangeSink sink);
}

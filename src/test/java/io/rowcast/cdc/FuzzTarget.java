package io.rowcast.cdc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rowcast.RowcastException;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Query;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.RowImages;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Transaction;
import java.nio.ByteBuffer;

/**
 * Jazzer's way in. An input's first byte picks the parser, and the rest is its messages. The parser may refuse them with a
 * {@link RowcastException}. Whatever it gives, the engine must be able to print and to dispatch.
 */
public final class FuzzTarget {

    static final String SEPARATOR = "\u00fe\u00fd";

    private static final Catalog CATALOG = Catalog.fromDdl(Workload.SCHEMA);
    private static final SubscriptionEngine ENGINE = new SubscriptionEngine(CATALOG);

    static {
        CATALOG.tables().forEach(table -> ENGINE.register("all", Query.of("select * from " + table.sqlName())));
    }

    private FuzzTarget() {}

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length == 0) {
            return;
        }
        ChangeParser parser = switch (Math.floorMod(input[0], 3)) {
            case 0 -> ChangeParser.pgoutput(CATALOG, ParserSettings.defaults());
            case 1 -> ChangeParser.wal2json(CATALOG, ParserSettings.defaults());
            default -> ChangeParser.debezium(CATALOG, ParserSettings.defaults());
        };
        ChangeSink sink = new Checking();
        try {
            for (String message : new String(input, 1, input.length - 1, ISO_8859_1).split(SEPARATOR, -1)) {
                parser.parse(ByteBuffer.wrap(message.getBytes(ISO_8859_1)), sink);
            }
            parser.finish(sink);
        } catch (RowcastException refusal) {
            if (!refusal.detail().matches("(?s)(after )?message \\d+.*")) {
                throw new AssertionError("The error has no place", refusal);
            }
        }
    }

    private static final class Checking implements ChangeSink {

        @Override
        public void change(RowChange change) {
            RowImages.of(CATALOG, change);
            ENGINE.dispatch(Transaction.of("0/1", change));
        }

        @Override
        public void commit(Commit commit) {
            ENGINE.dispatch(Transaction.of(commit.position()));
        }

        @Override
        public void abort() {}
    }
}

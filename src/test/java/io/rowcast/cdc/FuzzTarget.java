package io.rowcast.cdc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rowcast.RowcastException;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Query;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.RowImages;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Transaction;
import io.rowcast.throwaway.mysql.Product;
import java.nio.ByteBuffer;

/**
 * Jazzer's way in. An input's first byte picks the parser, and the rest is its messages. The parser may refuse them with a
 * {@link RowcastException}. Whatever it gives, the engine must be able to print and to dispatch.
 */
public final class FuzzTarget {

    static final String SEPARATOR = "\u00fe\u00fd";

    private static final Checking POSTGRESQL = new Checking(Catalog.fromDdl(Workload.SCHEMA));
    private static final Checking MYSQL = new Checking(MySqlWorkload.catalog(Product.MYSQL));

    private FuzzTarget() {}

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length == 0) {
            return;
        }
        int format = Math.floorMod(input[0], 5);
        Checking sink = format < 3 ? POSTGRESQL : MYSQL;
        ChangeParser parser = switch (format) {
            case 0 -> ChangeParser.pgoutput(sink.catalog, ParserSettings.defaults());
            case 1 -> ChangeParser.wal2json(sink.catalog, ParserSettings.defaults());
            case 4 -> ChangeParser.maxwell(sink.catalog, ParserSettings.defaults());
            default -> ChangeParser.debezium(sink.catalog, ParserSettings.defaults());
        };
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

        private final Catalog catalog;
        private final SubscriptionEngine engine;

        Checking(Catalog catalog) {
            this.catalog = catalog;
            this.engine = new SubscriptionEngine(catalog);
            catalog.tables().forEach(table -> engine.register("all", Query.of("select * from " + table.sqlName())));
        }

        @Override
        public void change(RowChange change) {
            RowImages.of(catalog, change);
            engine.dispatch(Transaction.of("0/1", change));
        }

        @Override
        public void commit(Commit commit) {
            engine.dispatch(Transaction.of(commit.position()));
        }

        @Override
        public void abort() {}
    }
}

package io.rowcast.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.RowImages;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** All that a parser has committed. */
final class Parsed implements ChangeSink {

    final List<Commit> commits = new ArrayList<>();
    final List<List<RowImages>> transactions = new ArrayList<>();
    final List<RowImages> open = new ArrayList<>();

    private final Catalog catalog;

    Parsed(Catalog catalog) {
        this.catalog = catalog;
    }

    /** JSON messages, in which a single quote stands for a double one. */
    static List<byte[]> json(String... messages) {
        return Arrays.stream(messages)
                .map(message -> message.replace('\'', '"').getBytes(UTF_8))
                .toList();
    }

    Parsed read(ChangeParser parser, List<byte[]> messages) {
        messages.forEach(message -> parser.parse(ByteBuffer.wrap(message), this));
        parser.finish(this);
        return this;
    }

    List<String> changes() {
        return transactions.stream()
                .flatMap(List::stream)
                .map(RowImages::toString)
                .toList();
    }

    @Override
    public void change(RowChange change) {
        open.add(RowImages.of(catalog, change));
    }

    @Override
    public void commit(Commit commit) {
        commits.add(commit);
        transactions.add(List.copyOf(open));
        open.clear();
    }

    @Override
    public void abort() {
        open.clear();
    }
}

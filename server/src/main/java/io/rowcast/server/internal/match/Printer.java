package io.rowcast.server.internal.match;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.engine.Column;
import io.rowcast.spring.internal.json.BatchJson;
import io.rowcast.spring.internal.mapping.RowMapper;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;
import tools.jackson.databind.json.JsonMapper;

/** Prints batches as an event stream has them, and problems on the error stream. */
final class Printer implements AutoCloseable {

    private final BatchJson json;
    private final OutputStream out;
    private final PrintWriter errors;
    private final Progress progress;
    private Supplier<String> place = () -> "at the start";
    private long sequence;
    private boolean reported;

    Printer(List<Column> columns, OutputStream out, PrintWriter errors, Progress progress) {
        this.json = new BatchJson(columns, RowMapper.UNMAPPED, JsonMapper.shared());
        this.out = new BufferedOutputStream(out, 1 << 16);
        this.errors = errors;
        this.progress = progress;
    }

    void locateWith(Supplier<String> currentPlace) {
        place = currentPlace;
    }

    void print(ChangeBatch<Row> batch) {
        progress.makeRoom();
        try {
            out.write(json.batch(LiveResult.ID, ++sequence, batch));
            out.write('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    void report(String problem) {
        reported = true;
        flush();
        progress.clear();
        errors.println("match: " + place.get() + ": " + problem);
    }

    boolean hasReported() {
        return reported;
    }

    void flush() {
        try {
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        progress.clear();
        flush();
    }
}

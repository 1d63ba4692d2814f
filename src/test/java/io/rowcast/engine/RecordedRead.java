package io.rowcast.engine;

import io.rowcast.Caller;
import io.rowcast.internal.read.ReadStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A read without an engine, which keeps the rows that it is given. */
class RecordedRead implements Read {

    final List<List<@Nullable String>> rows = new ArrayList<>();
    private final ReadStatement statement;

    RecordedRead(ReadStatement statement) {
        this.statement = statement;
    }

    RecordedRead(String sql) {
        this(new ReadStatement(sql, List.of()));
    }

    static List<List<@Nullable String>> rows(JdbcReader reader, ReadStatement statement) throws SQLException {
        RecordedRead read = new RecordedRead(statement);
        if (!reader.run(read, fence -> true)) {
            throw new AssertionError("The read was given up: " + statement);
        }
        return read.rows;
    }

    @Override
    public String sql() {
        return statement.sql();
    }

    @Override
    public List<@Nullable String> binds() {
        return statement.binds();
    }

    @Override
    public @Nullable Caller caller() {
        return null;
    }

    @Override
    public boolean isReread() {
        return false;
    }

    @Override
    public boolean isWanted() {
        return true;
    }

    @Override
    public void add(@Nullable String[] row) {
        rows.add(Arrays.asList(row));
    }

    @Override
    public List<Registration> starting() {
        throw engineOnly();
    }

    @Override
    public int failures() {
        throw engineOnly();
    }

    @Override
    public boolean begin(Fence fence) {
        throw engineOnly();
    }

    @Override
    public boolean install(ResultListener listener) {
        throw engineOnly();
    }

    @Override
    public void fail(String code, String message, ResultListener listener) {
        throw engineOnly();
    }

    @Override
    public void close() {
        throw engineOnly();
    }

    private static AssertionError engineOnly() {
        return new AssertionError("A reader must not call the engine");
    }
}

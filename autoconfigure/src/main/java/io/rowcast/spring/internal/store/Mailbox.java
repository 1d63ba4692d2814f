package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.store.StorePool.Access;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * The tables through which instances see and reach each other. It has one connection, so that a busy store cannot make an
 * instance look dead, and needs no persistence unit. Every call throws {@link StoreException} if it cannot reach them.
 */
public final class Mailbox implements AutoCloseable {

    private static final int PAGE = 64;

    private final StorePool pool;
    private final String source;
    private final String instances;
    private final String messages;

    Mailbox(StorePool pool, String quotedSchema, String source) {
        this.pool = pool;
        this.source = source;
        this.instances = quotedSchema + ".rowcast_instance";
        this.messages = quotedSchema + ".rowcast_message";
    }

    /** Adds a row, and in the same step removes those of the instances that it replaces. */
    public void enter(Presence own, List<Long> replaced) {
        Write out = new Write("delete from " + instances + " where source = ? and instance = ?");
        replaced.forEach(other -> out.with(source, other));
        write(
                out.with(source, own.instance()),
                new Write("insert into " + instances + " (source, instance, beat, duties) values (?, ?, ?, ?)")
                        .with(source, own.instance(), own.beat(), own.duties()),
                sweep());
    }

    /** Does nothing if the row is gone. */
    public void update(Presence own) {
        write(new Write("update " + instances + " set beat = ?, duties = ? where source = ? and instance = ?")
                .with(own.beat(), own.duties(), source, own.instance()));
    }

    /** Removes a row, unless its beat has moved on, and with it what waits for that instance. */
    public void evict(Presence silent) {
        write(
                new Write("delete from " + instances + " where source = ? and instance = ? and beat = ?")
                        .with(source, silent.instance(), silent.beat()),
                sweep());
    }

    public void leave(long instance) {
        write(new Write("delete from " + instances + " where source = ? and instance = ?").with(source, instance), sweep());
    }

    /** All or none. It may be repeated after a failure, since a receiver skips the numbers that it has had. */
    public void send(List<Message> outgoing) {
        Write earlier = removal(outgoing);
        Write added = new Write(
                "insert into " + messages + " (source, addressee, sender, serial, payload) values (?, ?, ?, ?, ?)");
        outgoing.forEach(one -> added.with(source, one.addressee(), one.sender(), one.serial(), one.payload()));
        write(earlier, added);
    }

    /** The rows are read after the messages, so a sender that is not among them has gone. */
    public Mail look(long addressee) {
        return pool.transaction(Access.READ, connection -> {
            List<Message> waiting = rows(
                    connection,
                    "select sender, serial, payload from " + messages
                            + " where source = ? and addressee = ? order by sender, serial limit " + PAGE,
                    row -> new Message(addressee, row.getLong(1), row.getLong(2), row.getBytes(3)),
                    source,
                    addressee);
            List<Presence> present = rows(
                    connection,
                    "select instance, beat, duties from " + instances + " where source = ?",
                    row -> new Presence(row.getLong(1), row.getLong(2), row.getString(3)),
                    source);
            return new Mail(present, waiting, waiting.size() == PAGE);
        });
    }

    public void remove(List<Message> received) {
        write(removal(received));
    }

    /** Gives up its connection until it is next used. */
    public void rest() {
        pool.discardIdle();
    }

    @Override
    public void close() {
        pool.close();
    }

    private Write removal(List<Message> some) {
        Write removal = new Write(
                "delete from " + messages + " where source = ? and addressee = ? and sender = ? and serial = ?");
        some.forEach(one -> removal.with(source, one.addressee(), one.sender(), one.serial()));
        return removal;
    }

    private Write sweep() {
        return new Write("delete from " + messages + " where source = ? and addressee not in (select instance from "
                        + instances + " where source = ?)")
                .with(source, source);
    }

    private void write(Write... writes) {
        pool.transaction(Access.WRITE, connection -> Write.inBatches(connection, List.of(writes)));
    }

    private static <T> List<T> rows(Connection connection, String sql, RowReader<T> reader, Object... binds)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            Write.bind(statement, 0, binds);
            List<T> found = new ArrayList<>();
            try (ResultSet row = statement.executeQuery()) {
                while (row.next()) {
                    found.add(reader.read(row));
                }
            }
            return found;
        }
    }

    private interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** The row of a running instance. */
    public record Presence(long instance, long beat, String duties) {}

    /** A sender's serials rise. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Message(long addressee, long sender, long serial, byte[] payload) {}

    /** What one look has found, and whether more messages may wait. */
    public record Mail(List<Presence> present, List<Message> messages, boolean more) {}
}

package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.store.database.StorePool;
import io.rowcast.spring.internal.store.database.StorePool.Access;
import io.rowcast.spring.internal.store.database.Write;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The tables through which instances see and reach each other. It has one connection, so that a busy store cannot make an
 * instance look dead, and needs no persistence unit. Every call throws {@code StoreException} if it cannot reach them.
 */
public final class Mailbox implements AutoCloseable {

    private static final int PAGE = 64;
    private static final int STATEMENT_BYTES = 4 << 20;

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

    /** Adds a row, and then removes those of the instances that it replaces. */
    public void enter(Presence own, List<Long> replaced) {
        write(
                leaving(List.of(own.instance())),
                new Write("insert into " + instances + " (source, instance, beat, duties) values (?, ?, ?, ?)")
                        .with(source, own.instance(), own.beat(), own.duties()),
                leaving(replaced),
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
        write(leaving(List.of(instance)), sweep());
    }

    /** A few megabytes arrive at once, for all their addressees. */
    public void send(List<Message> outgoing) {
        List<Write> writes = new ArrayList<>();
        List<Object> binds = new ArrayList<>();
        long bytes = 0;
        for (int i = 0; i < outgoing.size(); i++) {
            Message one = outgoing.get(i);
            binds.addAll(List.of(source, one.addressee(), one.sender(), one.serial(), one.payload()));
            bytes += one.payload().length;
            if (bytes >= STATEMENT_BYTES || i == outgoing.size() - 1) {
                String rows = String.join(", ", Collections.nCopies(binds.size() / 5, "(?, ?, ?, ?, ?)"));
                writes.add(new Write("insert into " + messages + " (source, addressee, sender, serial, payload) values "
                                + rows)
                        .with(binds.toArray()));
                binds.clear();
                bytes = 0;
            }
        }
        write(writes.toArray(Write[]::new));
    }

    /** The rows are read after the messages, so a sender that is not among them has gone. */
    public Mail look(long addressee) {
        return pool.transaction(Access.READ, connection -> {
            List<Message> waiting = new SqlSession(connection)
                    .list(
                            "select sender, serial, payload from " + messages
                                    + " where source = ? and addressee = ? order by sender, serial limit " + PAGE,
                            (row, number) -> new Message(addressee, row.getLong(1), row.getLong(2), row.getBytes(3)),
                            source,
                            addressee);
            List<Presence> present = new SqlSession(connection)
                    .list(
                            "select instance, beat, duties from " + instances + " where source = ?",
                            (row, number) -> new Presence(row.getLong(1), row.getLong(2), row.getString(3)),
                            source);
            return new Mail(present, waiting, waiting.size() == PAGE);
        });
    }

    /** Also before a send is repeated. A receiver skips the serials that it has had. */
    public void remove(List<Message> some) {
        Write removal = new Write(
                "delete from " + messages + " where source = ? and addressee = ? and sender = ? and serial = ?");
        some.forEach(one -> removal.with(source, one.addressee(), one.sender(), one.serial()));
        write(removal);
    }

    /** Gives up its connection until it is next used. */
    public void rest() {
        pool.discardIdle();
    }

    @Override
    public void close() {
        pool.close();
    }

    private Write leaving(List<Long> gone) {
        Write removal = new Write("delete from " + instances + " where source = ? and instance = ?");
        gone.forEach(instance -> removal.with(source, instance));
        return removal;
    }

    private Write sweep() {
        return new Write("delete from " + messages + " where source = ? and addressee not in (select instance from "
                        + instances + " where source = ?)")
                .with(source, source);
    }

    private void write(Write... writes) {
        pool.statements(connection -> Write.inBatches(connection, List.of(writes)));
    }

    /** The row of a running instance. */
    public record Presence(long instance, long beat, String duties) {}

    /** A sender's serials rise. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Message(long addressee, long sender, long serial, byte[] payload) {}

    /** What one look has found, and whether more messages may wait. */
    public record Mail(List<Presence> present, List<Message> messages, boolean more) {}
}

package io.rowcast.spring.internal.source.binlog;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.Table;
import java.util.List;
import java.util.Set;

/** Reads the binary log once, from one place on. It does not reconnect. */
public interface BinlogStream {

    /** Does not wait for the connection. */
    void start();

    void stop();

    /** Makes the stream of one start. */
    interface Factory {

        /** Throws a {@link io.rowcast.spring.internal.setup.SetupException} if what reads this server is not on the class path */
        BinlogStream create(Target target, Reader reader);
    }

    /**
     * What to read.
     *
     * @param name the source's
     * @param database as the server spells it
     * @param schema the statements that make its tables as they were at the offset
     */
    record Target(
            String name,
            Address address,
            boolean mariaDb,
            String file,
            long offset,
            Catalog catalog,
            Set<Table> tables,
            String database,
            List<History.Entry> schema) {}

    /** Takes what the log has, on one thread. Positions are those of the transaction or the statement at hand. */
    interface Reader {

        void change(long position, RowChange change) throws InterruptedException;

        /** A row of Rowcast's own, which makes its transaction worth reporting. */
        void beat(long position);

        void commit(long position) throws InterruptedException;

        /** Before the rows of an XA transaction. Its {@link #commit} comes whether it is committed or only prepared. */
        void beginXa(long position);

        /** Before the commit of one that is only prepared. */
        void prepareXa(String xid) throws InterruptedException;

        /** The outcome of one that has been prepared. */
        void endXa(long position, String xid, boolean committed) throws InterruptedException;

        /** Some or all of the open transaction's rows have been undone. The server logs them beside a write that it cannot undo. */
        void rollBack(long position) throws InterruptedException;

        /** A statement, with the watched tables that it is known to create or change. */
        void ddl(History.Entry statement, Set<Table> tables);

        /** Anything else, which shows that the stream is alive. */
        void other();

        /** On any thread. Nothing follows. */
        void fail(Throwable cause);
    }
}

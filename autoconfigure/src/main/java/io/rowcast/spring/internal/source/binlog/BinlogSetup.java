package io.rowcast.spring.internal.source.binlog;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Bookmark;
import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.MySqlConnections;
import io.rowcast.spring.internal.setup.Origin;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.source.PreparedSource;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.SourceSetup;
import io.rowcast.spring.internal.source.TableNeeds;
import io.rowcast.spring.internal.source.binlog.BinlogKind.LeftOff;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** One start's work on MySQL or MariaDB. It holds the source's lock until the stop. */
final class BinlogSetup implements SourceSetup {

    private static final Log LOG = LogFactory.getLog(BinlogSetup.class);
    private static final Duration CLAIM_PAUSE = Duration.ofMillis(100);
    private static final Duration SILENCE = Duration.ofSeconds(30);

    private final String name;
    private final MySqlConnections connections;
    private final SetupSettings settings;
    private final BinlogStream.Factory streams;
    private final AtomicReference<@Nullable LeftOff> leftOff;
    private final Beats beats;
    private volatile boolean waitsEnded;
    private @Nullable SqlSession control;
    private @Nullable PreparedBinlog prepared;

    BinlogSetup(
            String name,
            MySqlConnections connections,
            SetupSettings settings,
            BinlogStream.Factory streams,
            AtomicReference<@Nullable LeftOff> leftOff) {
        this.name = name;
        this.connections = connections;
        this.settings = settings;
        this.streams = streams;
        this.leftOff = leftOff;
        this.beats = new Beats(name);
    }

    @Override
    public Connections connections() {
        return connections;
    }

    @Override
    public SourceDatabase claim(Catalog catalog) throws SQLException, InterruptedException {
        SqlSession session = new SqlSession(connections.open(SILENCE));
        control = session;
        // Until the source starts, nothing keeps the connection awake.
        session.execute("set wait_timeout = 3600, sql_mode = '', sql_quote_show_create = 1, sql_safe_updates = 0");
        Deadline deadline = Deadline.after(settings.timeout());
        while (!beats.tryLock(session)) {
            if (waitsEnded || !deadline.pause(CLAIM_PAUSE)) {
                throw SetupException.nameInUse(name);
            }
        }
        return new SourceDatabase(name, catalog, connections, true);
    }

    @Override
    public void nothingToWatch() throws SQLException {
        beats.remove(Objects.requireNonNull(control));
    }

    @Override
    public PreparedSource prepare(Catalog catalog, Set<Table> tables, TableNeeds needs, @Nullable String knownGap)
            throws SQLException, InterruptedException {
        SqlSession session = Objects.requireNonNull(control);
        Address address = Address.of(connections.url(), connections.properties());
        tables.forEach(BinlogSetup::requireNotOwn);
        LogFiles log = new LogFiles(session);
        String database = loggedDatabase(session, log);
        String identity = new ServerFitness(session).identity() + " " + beats.prepare(session, !settings.verifyOnly());
        SchemaBase base = SchemaBase.read(session, log, database);

        LeftOff from = resumption(needs);
        String gap = knownGap != null || from == null ? knownGap : lossAfter(from, identity, log);
        if (gap != null) {
            LOG.error(Origin.describeGap(gap));
        }
        LeftOff resumed = gap == null ? from : null;
        long start = resumed == null
                ? base.position()
                : Positions.parse(resumed.bookmark().position());
        long rewind = resumed != null && canRewind(resumed.history(), log)
                ? resumed.history().rewind()
                : History.NO_REWIND;
        long first = Math.min(start, rewind);
        History known = resumed == null
                ? History.EMPTY
                : resumed.history().between(first, start).withRewind(rewind);
        History history = known.withBase(base.position(), base.statements()).watching(tables, base.position());
        long place = placeOf(first, history);
        String file = log.fileWith(place).orElseThrow(() -> new SQLException("The binary log was purged just now"));
        // This also shows whether the user may read the log.
        log.hasEventAt(file, LogFiles.offsetOf(place));
        BinlogStream.Target target = new BinlogStream.Target(
                name,
                address,
                MySqlConnections.isMariaDb(session),
                file,
                LogFiles.offsetOf(place),
                catalog,
                Set.copyOf(tables),
                database,
                history.upTo(first).entries());
        Origin origin = new Origin(new Bookmark(Positions.text(start), identity), false, gap);
        prepared =
                new PreparedBinlog(target, origin, base.position(), history, new Control(session, log, beats), streams);
        return prepared;
    }

    @Override
    public void endWaits() {
        waitsEnded = true;
    }

    @Override
    public void release(boolean started, boolean resumed) {
        if (prepared != null && (started || resumed)) {
            leftOff.set(resumed ? prepared.leftOff() : null);
        }
        try (SqlSession session = control) {
            if (session != null && prepared != null && !resumed) {
                beats.remove(session);
            }
        } catch (SQLException e) {
            LOG.debug("Capture's connection did not close in order", e);
        }
    }

    /** The store's position comes first. This process may know of breaks that the store has not been told of. */
    @SuppressWarnings("ByteBufferBackingArray") // Notes wrap a whole array.
    private @Nullable LeftOff resumption(TableNeeds needs) {
        LeftOff own = leftOff.get();
        Bookmark stored = needs.stored();
        if (stored == null) {
            return own;
        }
        ByteBuffer notes = needs.notes();
        History history = notes == null ? History.EMPTY : History.of(notes.array());
        Map<String, Long> breaks = new HashMap<>(history.breaks());
        if (own != null && own.bookmark().sourceIdentity().equals(stored.sourceIdentity())) {
            own.history().breaks().forEach((table, position) -> breaks.merge(table, position, Math::max));
        }
        return new LeftOff(stored, history.withBreaks(breaks));
    }

    private static @Nullable String lossAfter(LeftOff from, String identity, LogFiles log) throws SQLException {
        if (!from.bookmark().sourceIdentity().equals(identity)) {
            return "the server or the database is not the one that was captured before";
        }
        long position = Positions.parse(from.bookmark().position());
        if (from.history().upTo(position).bases().isEmpty()) {
            return "the store has no schema history for its position";
        }
        return hasPlace(position, from.history(), log)
                ? null
                : "the binary log no longer has position " + from.bookmark().position()
                        + ". It has been purged or reset";
    }

    /** If not, there is a gap only once a transaction that was prepared back then commits. */
    private static boolean canRewind(History history, LogFiles log) throws SQLException {
        return history.rewind() != History.NO_REWIND
                && !history.upTo(history.rewind()).bases().isEmpty()
                && hasPlace(history.rewind(), history, log);
    }

    private static boolean hasPlace(long position, History history, LogFiles log) throws SQLException {
        long place = placeOf(position, history);
        Optional<String> file = log.fileWith(place);
        return file.isPresent() && log.hasEventAt(file.get(), LogFiles.offsetOf(place));
    }

    /** Where to read from: the position itself if it lies between transactions, else the start of its own. */
    private static long placeOf(long position, History history) {
        return history.bases().contains(position) ? position : position - 1;
    }

    private static String loggedDatabase(SqlSession session, LogFiles log) throws SQLException {
        String database = session.texts("select database()").get(0);
        if (!log.status().logs(database)) {
            throw new SetupException(
                    "The binary log leaves out the database " + database + ".",
                    "Change the server's binlog-do-db or binlog-ignore-db.");
        }
        return database;
    }

    static void requireNotOwn(Table table) {
        if (table.name().startsWith("rowcast_")) {
            throw new SetupException(
                    "Table " + table + " cannot be watched: names that start with rowcast_ are Rowcast's own.",
                    "Leave it out of subscriptions and rowcast.source.tables.");
        }
    }
}

package io.rowcast.spring.internal.source.pieces;

import static io.rowcast.engine.RowChange.MISSING;
import static io.rowcast.internal.bridge.Bridge.BRIDGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.StoredFormat;
import io.rowcast.engine.Table;
import io.rowcast.internal.bridge.ChangeWriter;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.setup.TableVersion;
import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.spring.internal.source.TransactionSink;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PiecesTest {
    private static final int PIECE_BYTES = 400;
    private static final Catalog CATALOG = Catalog.fromDdl("""
            create type mood as enum ('sad', 'glad');
            create table note (id int primary key, body text, price numeric, mood mood);
            create table tag (name text primary key)""");
    private static final StoredFormat FORMAT = new StoredFormat(CATALOG);
    private static final Table NOTE = CATALOG.table("note");

    @Test
    void eachTransactionArrivesOnceAmidTakeoversAbortsAndLateWriters() throws InterruptedException {
        for (int seed = 0; seed < Integer.getInteger("rowcast.seeds", 200); seed++) {
            Random random = new Random(seed);
            List<List<RowChange>> transactions =
                    IntStream.range(0, 20).mapToObj(i -> transaction(random)).toList();
            List<byte[]> log = writeWithTakeovers(transactions, random);
            int has = random.nextInt(transactions.size());

            assertThat(log).allMatch(piece -> piece.length <= PIECE_BYTES);
            assertThat(read(log, has))
                    .as("seed %d", seed)
                    .isEqualTo(IntStream.range(has, transactions.size())
                            .mapToObj(i -> describe(transactions.get(i), Positions.text(i + 1), 100 + i))
                            .toList());
        }
    }

    @Test
    void aLostPieceIsAGap() throws InterruptedException {
        List<RowChange> large = List.of(NOTE.insert(1, "x".repeat(3 * PIECE_BYTES), null, null));
        List<byte[]> log = write(List.of(List.of(), large, List.of()), 1, 0, new Random(0));
        for (int lost = 0; lost < log.size() - 1; lost++) {
            List<byte[]> rest = new ArrayList<>(log);
            rest.remove(lost);
            assertThatThrownBy(() -> read(rest, 0))
                    .isInstanceOf(Discontinuity.class)
                    .hasMessageContaining("are no longer kept");
        }
    }

    @Test
    void aPieceThatIsDamagedOrForeignIsRefused() throws InterruptedException {
        byte[] piece =
                write(List.of(List.of(NOTE.truncate())), 1, 0, new Random(0)).get(0);
        piece[piece.length / 2] ^= 1;

        assertThatThrownBy(() -> Piece.parse(piece)).isInstanceOf(CaptureException.class);
        assertThatThrownBy(() -> Piece.parse(new byte[0])).isInstanceOf(CaptureException.class);
    }

    @Test
    void aCellGoesOnlyToTheColumnWithItsNameAndType() {
        Catalog other = Catalog.fromDdl("""
                create type mood as enum ('sad');
                create table note (added text, mood mood, price text, id int primary key)""");
        Table note = other.table("note");
        ChangeWriter written = BRIDGE.changeWriter(FORMAT);
        written.add(NOTE.insert(1, "one", "1.50", "sad"));
        written.add(CATALOG.table("tag").insert("unknown there"));
        written.add(NOTE.delete(2, "two", null, "glad"));

        assertThat(describe(BRIDGE.readChanges(new StoredFormat(other), written.toBytes()), "", 0))
                .isEqualTo(describe(
                        List.of(note.insert(MISSING, "sad", MISSING, 1), note.delete(MISSING, MISSING, MISSING, 2)),
                        "",
                        0));
    }

    @Test
    void aCellDoesNotGoToALaterColumnWithTheSameNameAndType() {
        Catalog catalog = Catalog.fromDdl("create table bed (id int primary key, depth int, width int)");
        Table bed = catalog.table("bed");
        Map<String, String> then = Map.of("id", "1", "depth", "2", "width", "3");
        TableVersion before = TableVersion.of("", "", then, then);
        TableVersion replacedAndRewritten = TableVersion.of(
                "", "", Map.of("id", "1", "depth", "4", "width", "5"), Map.of("id", "1", "depth", "4", "width", "3"));
        Function<TableVersion, StoredFormat> formats =
                version -> Outline.of(Set.of(bed), table -> version.text(), Set.of(), Set.of())
                        .format(catalog);
        ChangeWriter written = BRIDGE.changeWriter(formats.apply(before));
        written.add(bed.update(new Object[] {1, 10, 100}, new Object[] {1, 20, 100}));

        assertThat(describe(BRIDGE.readChanges(formats.apply(replacedAndRewritten), written.toBytes()), "", 0))
                .isEqualTo(describe(List.of(bed.delete(1, MISSING, 100), bed.insert(1, MISSING, 100)), "", 0));
    }

    /** A writer goes on from a transaction that is in the log. What its predecessor had left to send comes in between. */
    private static List<byte[]> writeWithTakeovers(List<List<RowChange>> transactions, Random random)
            throws InterruptedException {
        List<byte[]> log = new ArrayList<>();
        List<byte[]> late = new ArrayList<>();
        int from = 0;
        for (int epoch = 1; epoch <= 4; epoch++) {
            List<byte[]> pieces = write(transactions, epoch, from, random);
            int sent = epoch == 4 ? pieces.size() : random.nextInt(pieces.size() / 2 + 1);
            for (byte[] piece : pieces.subList(0, sent)) {
                while (!late.isEmpty() && random.nextBoolean()) {
                    log.add(late.remove(0));
                }
                log.add(piece);
            }
            late = new ArrayList<>(pieces.subList(sent, pieces.size()));
            long whole = pieces.subList(0, sent).stream()
                    .filter(piece -> Piece.parse(piece).endsTransaction())
                    .count();
            from += random.nextInt((int) whole + 1);
        }
        return log;
    }

    private static List<byte[]> write(List<List<RowChange>> transactions, int epoch, int from, Random random)
            throws InterruptedException {
        List<byte[]> pieces = new ArrayList<>();
        PieceWriter writer =
                new PieceWriter(FORMAT, epoch, Positions.text(from), PIECE_BYTES, (bytes, last) -> pieces.add(bytes));
        for (int i = from; i < transactions.size(); i++) {
            for (RowChange change : transactions.get(i)) {
                writer.change(change);
            }
            if (random.nextInt(8) == 0) {
                writer.abort();
                i--;
            } else {
                writer.commit(Positions.text(i + 1), 100 + i);
            }
        }
        return pieces;
    }

    private static List<RowChange> transaction(Random random) {
        return IntStream.range(0, random.nextInt(12))
                .mapToObj(id -> switch (random.nextInt(5)) {
                    case 0 -> CATALOG.table("tag").truncate();
                    case 1 -> NOTE.delete(id, MISSING, MISSING, MISSING);
                    case 2 -> NOTE.update(null, new Object[] {id, MISSING, "NaN", "glad"});
                    default -> NOTE.insert(id, "é".repeat(random.nextInt(PIECE_BYTES)), "1.50", null);
                })
                .toList();
    }

    private static List<String> read(List<byte[]> log, int after) throws InterruptedException {
        List<String> taken = new ArrayList<>();
        List<RowChange> open = new ArrayList<>();
        TransactionSink sink = new TransactionSink() {
            @Override
            public void change(RowChange change) {
                open.add(change);
            }

            @Override
            public void commit(String position, long transactionId, Runnable release) {
                taken.add(describe(open, position, transactionId));
                open.clear();
            }

            @Override
            public void abort() {
                open.clear();
            }

            @Override
            public void ended(String reason, String position) {
                throw new AssertionError(reason);
            }
        };
        PieceReader reader = new PieceReader(FORMAT, sink, Positions.text(after));
        for (byte[] piece : log) {
            reader.accept(Piece.parse(piece), () -> {});
        }
        return taken;
    }

    private static String describe(List<RowChange> changes, String position, long transactionId) {
        ChangeWriter bytes = BRIDGE.changeWriter(FORMAT);
        changes.forEach(bytes::add);
        return position + " " + transactionId + " " + changes + " "
                + HexFormat.of().formatHex(bytes.toBytes());
    }
}

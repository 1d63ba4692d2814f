package io.rowcast.engine;

import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.compile.CompiledQuery;
import io.rowcast.internal.compile.RetainedQuery;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.QueryPlan;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.read.RereadPlan;
import io.rowcast.internal.result.Bytes;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.result.LayoutCodec;
import io.rowcast.internal.type.Collation;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums up all that a stored state depends on, beside the query's binds and options, which its caller keeps. */
final class Fingerprints {

    private final Catalog catalog;
    private final BiFunction<Table, List<Column>, String> versions;

    // Subscriptions with one text come together when they are restored.
    private @Nullable QueryPlan lastPlan;
    private long lastFingerprint;

    Fingerprints(Catalog catalog, EngineSettings settings) {
        this.catalog = catalog;
        this.versions = settings.versions();
    }

    long of(Planner.Choice choice) {
        Viewer viewer = choice.request().reads().viewer();
        return ofQuery(choice) ^ (viewer == null ? 0 : hash(out -> CellCodec.writeText(out, viewer.describe())));
    }

    private long ofQuery(Planner.Choice choice) {
        Query query = choice.request().query();
        if (choice.compiled() instanceof CompiledQuery single) {
            return of(query, single);
        }
        return choice.compiled() instanceof RetainedQuery retained
                ? of(query, retained)
                : of(Objects.requireNonNull(choice.request().reads().plan()));
    }

    @SuppressWarnings("ReferenceEquality") // Comparing plans would cost more than it saves.
    private long of(Query query, CompiledQuery compiled) {
        SelectPlan plan = compiled.plan();
        if (plan != lastPlan) {
            lastFingerprint = hash(out -> {
                writeText(out, query);
                writeTable(out, plan.table(), Planner.columnsRead(plan));
                writeResult(
                        out,
                        compiled.pipeline().shape().layout().names(),
                        compiled.pipeline().shape().layout().types());
                writeGrouping(out, plan.grouping());
            });
            lastPlan = plan;
        }
        return lastFingerprint;
    }

    /** Saved rows serve only the very filters that chose them, so it has those as they were planned. */
    @SuppressWarnings("ReferenceEquality") // As above.
    private long of(Query query, RetainedQuery compiled) {
        if (compiled.plan() != lastPlan) {
            lastFingerprint = hash(out -> {
                writeText(out, query);
                for (Relation.Scan scan : compiled.plan().scans()) {
                    writeTable(out, scan.table(), scan.columns());
                    writeOutline(out, scan.filter(), scan.table());
                }
                writeResult(
                        out,
                        compiled.shape().layout().names(),
                        compiled.shape().layout().types());
            });
            lastPlan = compiled.plan();
        }
        return lastFingerprint;
    }

    /** Of some columns of a table. */
    long of(Table table, List<Integer> columns, String realm) {
        return hash(out -> {
            writeTable(out, table.definition(), columns);
            CellCodec.writeText(out, realm);
        });
    }

    private long of(RereadPlan plan) {
        return hash(out -> {
            CellCodec.writeText(out, plan.statement().sql());
            CellCodec.writeText(out, String.valueOf(plan.key()));
            writeResult(out, plan.names(), plan.types());
        });
    }

    /** Stricter than the others: it has the dialect, the tier and every column of the tables, read or not. */
    long of(Query query, QueryDescription plan) {
        return hash(out -> {
            out.writeUTF(catalog.dialect().name());
            out.writeUTF(plan.tier().name());
            writeText(out, query);
            writeResult(
                    out,
                    plan.columns().stream().map(Column::name).toList(),
                    plan.columns().stream().map(Column::sqlType).toList());
            for (Table table : plan.tables()) {
                writeWhole(out, table.definition());
            }
        });
    }

    static long ofText(String text) {
        return ByteBuffer.wrap(digest(text.getBytes(StandardCharsets.UTF_8))).getLong();
    }

    static byte[] digest(byte[]... parts) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            Arrays.stream(parts).forEach(digest::update);
            return digest.digest();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java runtime has SHA-256", e);
        }
    }

    private static void writeWhole(DataOutput out, TableDefinition table) throws IOException {
        CellCodec.writeText(out, table.name().toString());
        CellCodec.writeCells(out, table.key().toArray());
        for (ColumnDefinition column : table.columns()) {
            writeColumn(out, column);
            SqlType type = column.type().element() == null
                    ? column.type()
                    : column.type().elementType();
            CellCodec.writeCells(out, type.labels().toArray());
            CellCodec.writeCell(out, column.expression());
        }
    }

    private static void writeColumn(DataOutput out, ColumnDefinition column) throws IOException {
        Collation collation = column.type().collation();
        CellCodec.writeText(out, column.name());
        CellCodec.writeText(out, collation == null ? "" : collation.name());
        writeType(out, column.type());
    }

    /** A longer varchar holds the same values. */
    private static void writeType(DataOutput out, SqlType type) throws IOException {
        LayoutCodec.writeType(out, type.kind() == TypeKind.VARCHAR ? type.withModifiers(SqlType.UNSET, 0) : type);
    }

    /** With the views that it uses. */
    private void writeText(DataOutput out, Query query) throws IOException {
        CellCodec.writeText(
                out, catalog.dialect().reads().write(catalog.analyzer().statement(query.sql())));
    }

    /** Its structure and its columns. The query's text has the rest. */
    private static void writeOutline(DataOutput out, Expr expression, TableDefinition table) throws IOException {
        out.writeInt(expression.children().size());
        if (expression instanceof Expr.ColumnRef column) {
            CellCodec.writeText(out, table.columns().get(column.position()).name());
        }
        for (Expr child : expression.children()) {
            writeOutline(out, child, table);
        }
    }

    private void writeTable(DataOutput out, TableDefinition table, List<Integer> columns) throws IOException {
        CellCodec.writeText(out, table.name().toString());
        List<Integer> positions =
                Stream.concat(table.key().stream(), columns.stream()).toList();
        for (int position : positions) {
            writeColumn(out, table.columns().get(position));
        }
        Table own = catalog.table(table);
        String version =
                versions.apply(own, positions.stream().map(own.columns()::get).toList());
        out.write(version.getBytes(StandardCharsets.UTF_8));
    }

    private static void writeResult(DataOutput out, List<String> names, List<SqlType> types) throws IOException {
        CellCodec.writeCells(out, names.toArray());
        for (SqlType type : types) {
            writeType(out, type);
        }
    }

    /** How totals are laid out follows from these. */
    private static void writeGrouping(DataOutput out, @Nullable Grouping grouping) throws IOException {
        if (grouping != null) {
            for (Grouping.Key key : grouping.keys()) {
                writeType(out, key.type());
            }
            for (Aggregate aggregate : grouping.aggregates()) {
                out.writeUTF(aggregate.statistic() + " " + aggregate.form() + " " + aggregate.input());
            }
        }
    }

    private long hash(Bytes.Writing contents) {
        byte[] zone = catalog.schema().timeZone().normalized().getId().getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.wrap(digest(zone, Bytes.of(contents))).getLong();
    }
}

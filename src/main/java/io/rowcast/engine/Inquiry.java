package io.rowcast.engine;

import io.rowcast.internal.answer.AnswerShape;
import io.rowcast.internal.read.ReadStatement;
import io.rowcast.internal.read.RereadPlan;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.type.TypeKind;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a REREAD query asks the database, and the form of its answers. Its reads use it, one at a time, on any thread. */
final class Inquiry {
    /** Null for the application's own. */
    final @Nullable Viewer viewer;

    private final @Nullable Uninspected uninspected;
    private volatile @Nullable Known known;

    Inquiry(@Nullable Viewer viewer, AnswerShape form, Supplier<ReadStatement> statement) {
        this.viewer = viewer;
        this.uninspected = null;
        this.known = new Known(form, statement);
    }

    /** For a query that the engine has kept itself so far. Most never come here, so its first read inspects it. */
    Inquiry(@Nullable Viewer viewer, Query query, Function<RereadPlan, AnswerShape> formOf) {
        this.viewer = viewer;
        this.uninspected = new Uninspected(query, formOf);
    }

    /** Equal for rows that have the same kinds of cell and the same key. Stores keep it. */
    static String layoutOf(ResultShape shape) {
        List<TypeKind> kinds = shape.layout().types().stream()
                .map(type -> type.kind().isText() ? TypeKind.TEXT : type.kind())
                .toList();
        return kinds + " " + shape.keyPositions();
    }

    void complete(JdbcReader reader) throws SQLException {
        if (known == null && uninspected != null) {
            RereadPlan plan = reader.inspectFor(uninspected.query, viewer).plan();
            known = new Known(uninspected.formOf.apply(plan), plan::statement);
        }
    }

    AnswerShape form() {
        return known().form;
    }

    String layout() {
        return layoutOf(form().shape());
    }

    ReadStatement statement() {
        return known().statement.get();
    }

    private Known known() {
        Known now = known;
        if (now == null) {
            throw new IllegalStateException("The query has gone past its quota. Run this read with JdbcReader");
        }
        return now;
    }

    private record Known(AnswerShape form, Supplier<ReadStatement> statement) {}

    private record Uninspected(Query query, Function<RereadPlan, AnswerShape> formOf) {}
}

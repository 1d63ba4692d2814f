package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import io.rowcast.internal.dialect.postgres.catalog.DdlToken;
import io.rowcast.internal.dialect.postgres.catalog.PostgresNames;
import io.rowcast.internal.dialect.postgres.catalog.WrittenName;
import io.rowcast.internal.dialect.postgres.ddl.DraftTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A policy's condition, a view's query or a function's body, with what its names meant when it was written. The server keeps
 * that meaning, whatever is renamed or created later.
 */
final class BoundText {

    private final Drafts drafts;
    private final DdlCursor source;
    private final SqlText text;
    private final @Nullable DraftRelation subject;

    /** By the position of the name. */
    private final Map<Integer, DraftRelation> relations = new HashMap<>();

    private final Map<Integer, List<DraftRoutine>> calls = new HashMap<>();
    private final Set<Integer> bare = new HashSet<>();
    private final Set<Named> meaning;
    private @Nullable String obstacle;
    private @Nullable String disturbance;

    private record Named(Object object, String name) {}

    /** @param subject the table of a policy */
    BoundText(Drafts drafts, DdlCursor source, @Nullable DraftRelation subject) {
        this.drafts = drafts;
        this.source = source.copy();
        this.text = new SqlText(source.remaining());
        this.subject = subject;
        text.relations().forEach(this::bindRelation);
        text.calls().forEach(this::bindCall);
        if (!drafts.literalSettings.isEmpty()) {
            obstacle =
                    "was written after SET " + drafts.literalSettings.iterator().next();
        }
        this.meaning = meaning();
        drafts.texts.add(this);
    }

    /** With a schema for each name that would mean something else in the catalog's sessions. */
    String sql() {
        StringBuilder sql = new StringBuilder();
        for (int i = 0; i < text.tokens().size(); i++) {
            String schema = bare.contains(i) ? missingSchema(i) : null;
            String written = text.tokens().get(i).written();
            sql.append(schema == null ? written : " " + PostgresNames.quoted(schema) + "." + written.strip());
        }
        return sql.toString().strip();
    }

    Uses uses() {
        return new Uses(
                relations.values().stream()
                        .map(relation -> relation.table)
                        .filter(drafts.tables::has)
                        .map(DraftTable::name)
                        .toList(),
                routines().map(DraftRoutine::signature).toList(),
                drafts.hasOwnOperators ? "may use an operator or cast that is not built in" : obstacle);
    }

    boolean mentions(String nameOrLabel) {
        return text.mentions(nameOrLabel)
                || text.tokens().stream()
                        .anyMatch(token -> token.kind() == DdlToken.Kind.STRING
                                && token.text().contains(nameOrLabel));
    }

    /** Notes a later statement that may have changed its meaning, or dropped what it belongs to. */
    void disturb(String statement) {
        disturbance = disturbance == null ? statement : disturbance;
    }

    /** Whether its text still says what it means. */
    boolean isUnchanged() {
        return disturbance == null && meaning.equals(meaning());
    }

    void requireUnchanged(String owner) {
        if (!isUnchanged()) {
            String cause = Objects.requireNonNullElse(disturbance, "change of a table, column or function");
            throw Unclear.effectOf("a later " + cause + ", which affects " + owner + ",", source);
        }
    }

    private void bindRelation(SqlText.Source found) {
        WrittenName name = found.name();
        DraftRelation relation = drafts.findRelation(name, source).orElse(null);
        if (Objects.requireNonNullElse(name.schema(), name.name()).startsWith("pg_")
                || "information_schema".equals(name.schema())) {
            obstacle = "reads a system catalog";
        }
        if (relation != null) {
            relations.put(found.position(), relation);
            noteIfBare(name, found.position());
        }
    }

    /** The types of arguments are not worked out, so a call with some may mean any function that takes some. */
    private void bindCall(SqlText.Call call) {
        List<DraftRoutine> fitting = drafts.routinesNamed(call.name(), drafts.tables.searchPath()).stream()
                .filter(routine -> !routine.procedure && call.fits(routine.requiredArguments, routine.arguments.size()))
                .toList();
        if (fitting.isEmpty()) {
            return;
        }
        if (!call.hasArguments()
                && call.name().schema() == null
                && Drafts.mayBeBuiltIn(call.name().name())) {
            obstacle = "calls " + call.name() + ", which is also the name of a built-in function";
        }
        calls.put(
                call.position(),
                fitting.stream()
                        .filter(routine -> call.hasArguments() || routine.name.equals(fitting.get(0).name))
                        .toList());
        noteIfBare(call.name(), call.position());
    }

    private void noteIfBare(WrittenName name, int position) {
        if (name.schema() == null) {
            bare.add(position);
        }
    }

    private @Nullable String missingSchema(int position) {
        List<DraftRoutine> called = calls.get(position);
        if (called != null) {
            return drafts.isOnSearchPath(called.get(0))
                    ? null
                    : called.get(0).name.schema();
        }
        QualifiedName name =
                Objects.requireNonNull(relations.get(position)).table.name();
        return drafts.database
                        .table(null, name.name())
                        .filter(found -> found.name().equals(name))
                        .isPresent()
                ? null
                : name.schema();
    }

    private Stream<DraftRoutine> routines() {
        return calls.values().stream().flatMap(List::stream).filter(drafts.routines::contains);
    }

    /** What is there now of all that its names can mean. A new column counts, since it can hide one of an outer table. */
    private Set<Named> meaning() {
        Set<Named> named = new HashSet<>();
        routines().forEach(routine -> named.add(new Named(routine, routine.name.toString())));
        Stream.concat(Stream.ofNullable(subject), relations.values().stream())
                .filter(relation -> drafts.tables.has(relation.table))
                .forEach(relation -> {
                    QualifiedName name = relation.table.name();
                    if (relations.containsValue(relation) || text.mentions(name.name())) {
                        named.add(new Named(relation, name.toString()));
                    }
                    relation.table.columns().stream()
                            .filter(column -> text.mentions(column.name()) || joinsByName(relation))
                            .forEach(column -> named.add(new Named(column, column.name())));
                });
        return named;
    }

    private boolean joinsByName(DraftRelation relation) {
        return relations.containsValue(relation) && text.has("natural");
    }
}

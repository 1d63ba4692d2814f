package io.rowcast.internal.dialect.postgres.ddl;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import io.rowcast.internal.dialect.postgres.catalog.WrittenName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The drafts of one kind, by name. */
final class Namespace<T extends Draft> {

    static final String TEMPORARY_SCHEMA = "pg_temp";

    private final Map<QualifiedName, T> drafts = new LinkedHashMap<>();
    private final List<String> searchPath;

    /** The list is the reader's own, and changes with it. */
    Namespace(List<String> searchPath) {
        this.searchPath = searchPath;
    }

    Optional<T> find(WrittenName written) {
        String schema = written.schema();
        Stream<String> schemas =
                schema == null ? Stream.concat(Stream.of(TEMPORARY_SCHEMA), searchPath.stream()) : Stream.of(schema);
        return schemas.flatMap(each -> Stream.ofNullable(drafts.get(new QualifiedName(each, written.name()))))
                .findFirst();
    }

    Optional<T> find(QualifiedName name) {
        return Optional.ofNullable(drafts.get(name));
    }

    List<T> all() {
        return List.copyOf(drafts.values());
    }

    List<T> inSchema(String schema) {
        return drafts.values().stream()
                .filter(draft -> draft.name.schema().equals(schema))
                .toList();
    }

    void add(T draft, DdlCursor source) {
        T present = drafts.put(draft.name, draft);
        if (present != null && !present.given) {
            throw source.error(draft.name + " is defined twice");
        }
    }

    void remove(T draft) {
        drafts.remove(draft.name, draft);
    }

    /** Follows RENAME TO or SET SCHEMA, if one comes next. Renaming what is not here changes nothing here. */
    boolean acceptRenaming(WrittenName written, DdlCursor tokens) {
        boolean moved = tokens.accept("set schema");
        if (!moved && !tokens.accept("rename to")) {
            return false;
        }
        String target = tokens.name();
        find(written)
                .ifPresent(draft -> rename(
                        draft,
                        moved
                                ? new QualifiedName(target, draft.name.name())
                                : new QualifiedName(draft.name.schema(), target),
                        tokens));
        return true;
    }

    void renameSchema(String from, String to, DdlCursor source) {
        inSchema(from).forEach(draft -> rename(draft, new QualifiedName(to, draft.name.name()), source));
    }

    private void rename(T draft, QualifiedName name, DdlCursor source) {
        remove(draft);
        draft.name = name;
        add(draft, source);
    }
}

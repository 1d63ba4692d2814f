package io.rowcast.internal.dialect.postgres.catalog;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.Optional;

/** Resolves the name of a type as it is written in a cast. */
public final class PostgresTypeNames {

    private PostgresTypeNames() {}

    /**
     * The type with its modifiers. One that the engine does not model, {@code interval day} among them, has the kind
     * {@code OTHER}. Empty if the text is not a type of this database, or its modifiers are not valid.
     */
    public static Optional<SqlType> resolve(String writtenType, DatabaseSchema schema) {
        try {
            DdlScanner scanner = new DdlScanner(writtenType);
            DdlCursor tokens = scanner.nextStatement();
            if (tokens == null || scanner.nextStatement() != null) {
                return Optional.empty();
            }
            WrittenType written = WrittenType.parse(tokens);
            if (!tokens.atEnd()) {
                return Optional.empty();
            }
            return BuiltInTypes.resolve(written, tokens)
                    .or(() -> schema.type(
                                    written.name().schema(), written.name().name())
                            .filter(type -> written.modifiers().isEmpty() || type.kind() == TypeKind.OTHER))
                    .map(type -> written.array() ? BuiltInTypes.arrayOf(type) : type);
        } catch (RowcastException notAType) {
            return Optional.empty();
        }
    }
}

package io.rowcast.spring.internal.source;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Origin;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A database that is ready to send its changes. {@link Capture} says what the methods of the same names mean. */
public interface PreparedSource {

    Set<Table> tables();

    default Set<Table> partialOldRows() {
        return Set.of();
    }

    default Set<Table> withoutOldKeys() {
        return Set.of();
    }

    String tableIdentity(Table table);

    Origin origin();

    default @Nullable ByteBuffer notes() {
        return null;
    }

    void nudge() throws SQLException;

    /** For the log: what changes come through. */
    String channel();

    /** Tells {@code broken}, which must not block, if the source ends for a reason that a new start cures. */
    ChangeSource newSource(TransactionSink sink, Consumer<Discontinuity> broken);
}

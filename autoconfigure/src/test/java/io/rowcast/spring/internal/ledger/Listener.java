package io.rowcast.spring.internal.ledger;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.mapping.RowMapper;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** Notes the name of each row that it handles, and throws for those that it is told to refuse. */
final class Listener {

    final List<String> calls = new CopyOnWriteArrayList<>();
    final List<String> handled = new CopyOnWriteArrayList<>();
    final Set<String> refused = ConcurrentHashMap.newKeySet();

    Listener(String... names) {
        refused.addAll(List.of(names));
    }

    static String name(Change<?> change) {
        return change.row() instanceof Row row
                ? String.valueOf(row.get("name"))
                : change.kind().name();
    }

    static String name(ChangeBatch<?> batch) {
        return batch.sequence() + ":"
                + batch.changes().stream().map(Listener::name).collect(Collectors.joining(","));
    }

    static Recipient recipient(Recipient.Receiver<Change<?>> changes, Recipient.Receiver<ChangeBatch<?>> batches) {
        return new Recipient("items", RowMapper.UNMAPPED, 3, changes, batches);
    }

    Recipient ofChanges() {
        return recipient(change -> handle(name(change)), null);
    }

    Recipient ofBatches() {
        return recipient(null, batch -> handle(name(batch)));
    }

    Recipient ofEvents() {
        return recipient(ofChanges().changes(), ofBatches().batches());
    }

    void handle(String name) {
        calls.add(name);
        if (refused.contains(name)) {
            throw new IllegalStateException("secret " + name);
        }
        handled.add(name);
    }
}

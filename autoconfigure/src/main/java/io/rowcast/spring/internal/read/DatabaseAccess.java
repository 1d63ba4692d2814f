package io.rowcast.spring.internal.read;

import io.rowcast.spring.internal.jpa.EntityRules;
import io.rowcast.spring.internal.source.SourceDatabase;

/** The means to read the database, from one start to one stop. Connections and threads are made when needed. */
public record DatabaseAccess(
        Readers readers, Questions questions, RuleReader rules, ReadSettings settings, Threads threads) {

    public static DatabaseAccess to(SourceDatabase database, EntityRules own, ReadSettings settings, Threads threads) {
        Readers readers = new Readers(database, settings);
        return new DatabaseAccess(
                readers,
                new Questions(readers, threads),
                new RuleReader(readers, own, settings.rulesMaxAge(), threads),
                settings,
                threads);
    }

    public void close() {
        questions.close();
        rules.close();
        readers.close();
    }
}

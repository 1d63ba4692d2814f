package io.rowcast.spring.internal.read;

import io.rowcast.spring.internal.jpa.EntityRules;

/** The means to read the database, from one start to one stop. Connections and threads are made when needed. */
public record DatabaseAccess(
        Readers readers, Questions questions, RuleReader rules, ReadSettings settings, Threads threads) {

    public static DatabaseAccess through(Readers readers, EntityRules own, ReadSettings settings, Threads threads) {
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

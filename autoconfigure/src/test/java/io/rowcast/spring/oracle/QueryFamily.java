package io.rowcast.spring.oracle;

import io.rowcast.Tier;
import java.util.function.BiFunction;

/**
 * Generates queries of one kind, all of which that tier must serve.
 *
 * @param kept whether the engine keeps their results, so that a second subscriber starts from the stream and not a read
 */
record QueryFamily(String name, Tier tier, boolean kept, BiFunction<Dice, Database, OracleQuery<?>> generator) {

    QueryFamily(String name, Tier tier, BiFunction<Dice, Database, OracleQuery<?>> generator) {
        this(name, tier, tier == Tier.FOLD || tier == Tier.RETAIN, generator);
    }

    /** The same queries, where the log has only the keys of old rows. */
    QueryFamily withoutOldRows(boolean generatedColumnsAreSent) {
        Tier other = tier == Tier.REREAD || (!generatedColumnsAreSent && name.contains("generated column"))
                ? Tier.REREAD
                : Tier.RETAIN;
        return new QueryFamily(name, other, kept || other == Tier.RETAIN, generator);
    }
}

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
        this(name, tier, tier == Tier.FOLD, generator);
    }

    QueryFamily servedBy(Tier other) {
        return new QueryFamily(name, other, kept, generator);
    }
}

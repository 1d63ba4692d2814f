package io.rowcast.spring.oracle;

import io.rowcast.Tier;
import java.util.function.BiFunction;

/** Generates queries of one kind, all of which that tier must serve. */
record QueryFamily(String name, Tier tier, BiFunction<Dice, Database, OracleQuery<?>> generator) {

    QueryFamily servedBy(Tier other) {
        return new QueryFamily(name, other, generator);
    }
}

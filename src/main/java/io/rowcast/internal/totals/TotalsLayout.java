package io.rowcast.internal.totals;

import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.Summand;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a grouping's aggregates need to keep. Aggregates of one input share it. Immutable. */
public final class TotalsLayout {

    final Aggregate[] aggregates;
    final Tally[] tallies;

    /** For each aggregate, the tally of its input; null for {@code count(*)}. */
    final @Nullable Tally[] sources;

    /** For each group. The first word counts its rows. */
    final int words;

    final int objects;
    final int keys;
    final int readColumns;

    private final int bytesPerGroup;

    public TotalsLayout(Grouping grouping) {
        List<Summand> summands = Summand.of(grouping);
        Map<Integer, Tally> byInput = new HashMap<>();
        tallies = new Tally[summands.size()];
        int word = 1;
        int object = 0;
        for (int i = 0; i < tallies.length; i++) {
            Summand summand = summands.get(i);
            tallies[i] = switch (summand.form()) {
                case COUNTED -> new Tally(summand, word);
                case WHOLE, FIXED, DECIMAL -> new DecimalTally(summand, word, object++);
                case FLOAT -> new FloatTally(summand, word, object++);
                case MIXED -> {
                    object += MixedTally.OBJECTS;
                    yield new MixedTally(
                            summand, grouping.aggregates().get(0).digits(), word, object - MixedTally.OBJECTS);
                }
            };
            word += tallies[i].words();
            byInput.put(summand.input(), tallies[i]);
        }
        aggregates = grouping.aggregates().toArray(Aggregate[]::new);
        sources = new Tally[aggregates.length];
        for (int i = 0; i < aggregates.length; i++) {
            sources[i] = byInput.get(aggregates[i].input());
        }
        words = word;
        objects = object;
        keys = grouping.keys().size();
        readColumns = keys + 1 + summands.stream().mapToInt(Summand::columns).sum();
        int squared = (int) summands.stream().filter(Summand::squared).count();
        bytesPerGroup = words * Long.BYTES + objects * Integer.BYTES + squared * Sums.USUAL_BYTES;
    }

    /** About how much heap one group's totals take at least. See {@link Totals#extraBytes()} for the rest. */
    public int bytesPerGroup() {
        return bytesPerGroup;
    }
}

package io.rowcast.internal.totals;

import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.Summand;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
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

    /** For running totals alone. */
    public TotalsLayout(Grouping grouping) {
        this(grouping, List.of());
    }

    /** @param heldTypes of the input of each of {@link Grouping#holders} */
    public TotalsLayout(Grouping grouping, List<SqlType> heldTypes) {
        List<Summand> summands = Summand.of(grouping);
        Map<Integer, Tally> byInput = new HashMap<>();
        List<Tally> all = new ArrayList<>();
        int word = 1;
        int object = 0;
        for (Summand summand : summands) {
            Tally tally = switch (summand.form()) {
                case COUNTED -> new Tally(summand, word);
                case WHOLE, FIXED, DECIMAL -> new DecimalTally(summand, word, object++);
                case FLOAT -> new FloatTally(summand, word, object++);
                case MIXED -> {
                    object += MixedTally.OBJECTS;
                    yield new MixedTally(
                            summand, grouping.aggregates().get(0).digits(), word, object - MixedTally.OBJECTS);
                }
            };
            word += tally.words();
            all.add(tally);
            byInput.put(summand.input(), tally);
        }
        aggregates = grouping.aggregates().toArray(Aggregate[]::new);
        sources = new Tally[aggregates.length];
        List<Integer> held = grouping.holders().stream().map(Aggregate::input).toList();
        Map<Object, Tally> byOccurrences = new HashMap<>();
        for (int i = 0; i < aggregates.length; i++) {
            Aggregate aggregate = aggregates[i];
            if (aggregate.isFolded()) {
                sources[i] = byInput.get(aggregate.input());
                continue;
            }
            List<@Nullable Object> shared =
                    Arrays.asList(aggregate.input(), aggregate.ordering(), aggregate.isExtreme());
            if (!byOccurrences.containsKey(shared)) {
                int place = held.indexOf(aggregate.input());
                Tally tally = new OccurrenceTally(aggregate, heldTypes.get(place), place, word++, object++);
                all.add(tally);
                byOccurrences.put(shared, tally);
            }
            sources[i] = byOccurrences.get(shared);
        }
        tallies = all.toArray(Tally[]::new);
        words = word;
        objects = object;
        keys = grouping.keys().size();
        readColumns = keys
                + held.size()
                + 1
                + summands.stream().mapToInt(Summand::columns).sum();
        int squared = (int) summands.stream().filter(Summand::squared).count();
        bytesPerGroup = words * Long.BYTES + objects * Integer.BYTES + squared * Sums.USUAL_BYTES;
    }

    /** About how much heap one group's totals take at least. See {@link Totals#extraBytes()} for the rest. */
    public int bytesPerGroup() {
        return bytesPerGroup;
    }
}

package io.rowcast.internal.compile;

import io.rowcast.internal.fold.FoldProgram;
import io.rowcast.internal.fold.Lifetime;
import io.rowcast.internal.operator.Bound;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.operator.DeltaSink;
import io.rowcast.internal.operator.Operator;
import io.rowcast.internal.operator.Projection;
import io.rowcast.internal.operator.Selection;
import io.rowcast.internal.operator.Windowing;
import io.rowcast.internal.result.ResultShape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that follows a query's indexed filter. Equivalent queries with equal binds have the very same. */
public final class Pipeline implements Operator {

    private final Key key;
    private final @Nullable Windowing windowing;
    private final @Nullable Selection selection;
    private final Projection projection;
    /** The cells that it takes from a row in its window, if it does nothing else with them. */
    private final int @Nullable [] picked;

    private final ResultShape shape;
    private final @Nullable FoldProgram fold;

    Pipeline(
            Key key,
            @Nullable Windowing windowing,
            @Nullable Selection selection,
            Projection projection,
            ResultShape shape,
            @Nullable FoldProgram fold) {
        this.key = key;
        this.windowing = windowing;
        this.selection = selection;
        this.projection = projection;
        this.picked = selection == null ? projection.columns() : null;
        this.shape = shape;
        this.fold = fold;
    }

    /** The steps that keep no state. They give the result's rows, or the input of its {@link #fold}. */
    @Override
    public void apply(Delta input, DeltaSink output) {
        if (windowing == null) {
            projection.apply(input, output);
        } else if (picked == null || !windowing.applyAndPick(input, picked, output)) {
            DeltaSink projected = delta -> projection.apply(delta, output);
            Selection filter = selection;
            windowing.apply(input, filter == null ? projected : delta -> filter.apply(delta, projected));
        }
    }

    /** The layout of the result's rows. */
    public ResultShape shape() {
        return shape;
    }

    /** Null if the result keeps no state. */
    public @Nullable FoldProgram fold() {
        return fold;
    }

    Key key() {
        return key;
    }

    @Nullable
    Windowing windowing() {
        return windowing;
    }

    /** The expressions are in the order of {@link Blueprint.Part}. */
    record Key(Blueprint blueprint, List<Bound> expressions, Lifetime lifetime) {}
}

package io.rowcast.internal.answer;

import io.rowcast.internal.result.OpaqueKeys;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.result.RowLayout;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of a query's answers are read and told apart.
 *
 * @param read the layout of the rows that the database sends
 * @param shape of the rows that are kept, which have one more cell if the query has no key
 */
public record AnswerShape(RowLayout read, ResultShape shape) {
    /**
     * Without a key, a row is known by its cells and by how many equal rows came before it.
     *
     * @param key the positions of the cells that tell rows apart, or null
     */
    public static AnswerShape of(String sql, RowLayout read, @Nullable List<Integer> key, OpaqueKeys opaqueKeys) {
        if (key != null) {
            return new AnswerShape(read, ResultShape.ofAnswer(sql, read, key, opaqueKeys));
        }
        List<SqlType> types = new ArrayList<>(read.types());
        types.add(SqlType.INTEGER);
        RowLayout counted = new RowLayout(read.names(), types, read.values());
        List<Integer> all = IntStream.range(0, types.size()).boxed().toList();
        return new AnswerShape(read, ResultShape.ofAnswer(sql, counted, all, opaqueKeys));
    }

    boolean countsCopies() {
        return shape.layout().types().size() > read.types().size();
    }
}

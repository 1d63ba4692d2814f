package io.rowcast.internal.dialect.postgres.value;

import io.rowcast.internal.type.CodePointOrdering;
import io.rowcast.internal.type.Ordering;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** By kind of value, then by size, then member by member. */
enum JsonbOrdering implements Ordering {
    INSTANCE;

    private static final List<Class<?>> KINDS =
            List.of(Jsonb.Null.class, String.class, BigDecimal.class, Boolean.class, ArrayList.class, TreeMap.class);

    @Override
    public int compare(Object left, Object right) {
        if (left.equals(right)) {
            return 0;
        }
        // As a whole document, the empty array sorts below even null.
        int order = Boolean.compare(right.equals("[]"), left.equals("[]"));
        return order != 0 ? order : compareNodes(Jsonb.tree((String) left), Jsonb.tree((String) right));
    }

    @Override
    public Object equalityKey(Object value) {
        return Jsonb.withoutTrailingZeros((String) value);
    }

    private static int compareNodes(Object left, Object right) {
        if (left instanceof Map<?, ?> a && right instanceof Map<?, ?> b) {
            return compareLists(keysAndValues(a), keysAndValues(b));
        }
        if (left instanceof List<?> a && right instanceof List<?> b) {
            return compareLists(a, b);
        }
        if (left instanceof String && right instanceof String) {
            return CodePointOrdering.INSTANCE.compare(left, right);
        }
        if (left instanceof BigDecimal a && right instanceof BigDecimal b) {
            return a.compareTo(b);
        }
        if (left instanceof Boolean a && right instanceof Boolean b) {
            return a.compareTo(b);
        }
        return KINDS.indexOf(left.getClass()) - KINDS.indexOf(right.getClass());
    }

    private static int compareLists(List<?> left, List<?> right) {
        int order = left.size() - right.size();
        for (int i = 0; order == 0 && i < left.size(); i++) {
            order = compareNodes(left.get(i), right.get(i));
        }
        return order;
    }

    private static List<Object> keysAndValues(Map<?, ?> members) {
        List<Object> flat = new ArrayList<>();
        members.forEach((key, value) -> Collections.addAll(flat, key, value));
        return flat;
    }
}

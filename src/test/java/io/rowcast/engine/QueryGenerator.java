package io.rowcast.engine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes random queries on {@code sample} from the templates in {@code query-templates.txt}. */
final class QueryGenerator {

    private static final Pattern HOLE = Pattern.compile("<([a-z]+)>");
    private static final List<String> NUMBERS = List.of("int", "numeric", "float");
    private static final List<String> MOMENTS = List.of("date", "timestamp", "timestamptz");
    private static final List<String> ORDERED = List.of(
            "int",
            "int",
            "number",
            "number",
            "numeric",
            "float",
            "text",
            "text",
            "text",
            "bool",
            "uuid",
            "mood",
            "moment",
            "moment",
            "time",
            "interval",
            "bytea",
            "jsonb",
            "ints",
            "texts");
    private static final List<String> COMPARISONS = List.of("=", "=", "=", "<>", "!=", "<", "<=", ">", ">=");

    private final Random random;
    private final SampleDatabase database;
    private final Map<String, List<String>> templates = new HashMap<>();
    private final StringBuilder sql = new StringBuilder();
    private final StringBuilder inlined = new StringBuilder();
    private final List<@Nullable Object> binds = new ArrayList<>();

    QueryGenerator(Random random, SampleDatabase database) {
        this.random = random;
        this.database = database;
        for (String line : SampleDatabase.lines("query-templates.txt")) {
            String[] parts = line.split(" +", 2);
            templates.computeIfAbsent(parts[0], group -> new ArrayList<>()).add(parts[1]);
        }
    }

    SampleQuery next() {
        sql.setLength(0);
        inlined.setLength(0);
        binds.clear();
        int columns = random.nextInt(3);
        write(columns == 0 && random.nextInt(4) == 0 ? "select *" : "select id");
        for (int i = 0; i < columns; i++) {
            write(", ");
            expression(random.nextInt(30) == 0 ? pick(List.of("json", "other")) : pick(ORDERED), 1 + random.nextInt(2));
        }
        write(" from sample");
        if (columns == 0 || random.nextInt(3) > 0) {
            write(" where ");
            expression("bool", 1 + random.nextInt(3));
        }
        return new SampleQuery(Query.of(sql.toString(), binds.toArray()), inlined.toString());
    }

    private void expression(String wanted, int depth) {
        String group = wanted.equals("number") ? pick(NUMBERS) : wanted.equals("moment") ? pick(MOMENTS) : wanted;
        if (depth == 0 || group.equals("other") || group.equals("json")) {
            column(group);
            return;
        }
        boolean generic = !templates.containsKey(group) || (!group.equals("bool") && random.nextInt(5) == 0);
        String same = generic ? group : pick(ORDERED);
        String template = pick(Objects.requireNonNull(templates.get(generic ? "any" : group)));
        Matcher hole = HOLE.matcher(template);
        int done = 0;
        while (hole.find()) {
            write(template.substring(done, hole.start()));
            done = hole.end();
            fill(hole.group(1).equals("same") ? same : hole.group(1), depth - 1, hole.start() == 0);
        }
        write(template.substring(done));
    }

    private void fill(String group, int depth, boolean leading) {
        if (group.equals("op")) {
            write(pick(COMPARISONS));
        } else if (group.equals("small")) {
            write(String.valueOf(random.nextInt(7) - 2));
        } else if (depth > 0 && (group.equals("bool") || random.nextBoolean())) {
            // Without parentheses, precedence decides what the query means.
            boolean enclosed = random.nextInt(8) > 0;
            write(enclosed ? "(" : "");
            expression(group, depth);
            write(enclosed ? ")" : "");
        } else if (random.nextInt(10) < (leading ? 9 : 4)) {
            column(group);
        } else {
            constant(columnOf(group));
        }
    }

    private void column(String group) {
        write(columnOf(group).sqlName());
    }

    private SampleColumn columnOf(String group) {
        List<String> groups = group.equals("number") ? NUMBERS : group.equals("moment") ? MOMENTS : List.of(group);
        return pick(Arrays.stream(SampleColumn.values())
                .filter(column -> groups.contains(column.group))
                .toList());
    }

    /** A value as a quoted literal, a number, a cast, a string bind or a typed bind. */
    private void constant(SampleColumn column) {
        String value = column.anyValue(random);
        String quoted = SampleColumn.quote(value);
        String cast = "cast(" + quoted + " as " + column.type + ")";
        int form = random.nextInt(10);
        if (form < 2) {
            write(quoted);
        } else if (form < 3) {
            bind(value, quoted);
        } else if (value != null && form < 6 && !(database.parse(column.type, value) instanceof String)) {
            boolean array = column.type.endsWith("[]");
            Object parsed = database.parse(column.type, value);
            if (array || (column.group.equals("numeric") && parsed instanceof Double)) {
                write(cast);
            } else {
                bind(parsed, cast);
            }
        } else if (value != null && form < 9 && NUMBERS.contains(column.group) && value.matches("[-0-9.e]+")) {
            write(value);
        } else {
            write(cast);
        }
    }

    private void bind(@Nullable Object value, String literal) {
        binds.add(value);
        sql.append("? ");
        inlined.append(literal).append(' ');
    }

    private void write(String text) {
        sql.append(text.replace("?", "??"));
        inlined.append(text);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}

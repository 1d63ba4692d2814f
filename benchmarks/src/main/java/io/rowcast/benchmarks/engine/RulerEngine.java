package io.rowcast.benchmarks.engine;

import io.rowcast.benchmarks.workload.Filter;
import io.rowcast.benchmarks.workload.Term;
import io.rowcast.benchmarks.workload.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.event.ruler.GenericMachine;

/** AWS Event Ruler, for single inserts. It takes events as JSON text, and an OR as several rules of one name. */
final class RulerEngine implements Engine {

    private final Workload workload;
    private final MatchSink sink;
    private final GenericMachine<Integer> machine =
            GenericMachine.<Integer>builder().build();
    private String[] events = {};

    RulerEngine(Workload workload, MatchSink sink) {
        this.workload = workload;
        this.sink = sink;
    }

    @Override
    public void add(int subscription) {
        forEachRule(subscription, machine::addRule);
    }

    @Override
    public void remove(int subscription) {
        forEachRule(subscription, machine::deleteRule);
    }

    @Override
    public void prepareEvents() {
        events = new String[workload.events()];
        Arrays.setAll(events, event -> {
            @Nullable Object[] cells = workload.cells(workload.newRow(event));
            StringJoiner members = new StringJoiner(",", "{", "}");
            for (int i = 0; i < cells.length; i++) {
                members.add(json(workload.columns().get(i).column()) + ":" + json(cells[i]));
            }
            return members.toString();
        });
    }

    @Override
    public void send(int transaction) {
        String event = events[transaction];
        List<Integer> matches;
        try {
            matches = machine.rulesForJSONEvent(event);
        } catch (Exception e) {
            throw new IllegalStateException("Event Ruler refused " + event, e);
        }
        for (Integer subscription : matches) {
            sink.accept(subscription, event);
        }
    }

    @Override
    public int subscriptionNumber(Object subscription) {
        return (Integer) subscription;
    }

    @Override
    public int eventNumber(Object row) {
        String event = (String) row;
        return Integer.parseInt(event.substring(event.indexOf(':') + 1, event.indexOf(',')));
    }

    private void forEachRule(int subscription, RuleAction action) {
        Filter filter = workload.filters().get(subscription);
        Iterator<@Nullable Object> binds = Arrays.asList(filter.binds()).iterator();
        List<String> rules = List.of("");
        for (List<Term> clause : filter.shape().clauses()) {
            List<String> longer = new ArrayList<>();
            for (Term term : clause) {
                String member = "," + json(term.field().column()) + ":[" + pattern(term, binds) + "]";
                rules.forEach(rule -> longer.add(rule + member));
            }
            rules = longer;
        }
        try {
            for (String rule : rules) {
                action.apply(subscription, "{" + rule.substring(1) + "}");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String pattern(Term term, Iterator<@Nullable Object> binds) {
        List<String> values = Stream.generate(() -> json(binds.next()))
                .limit(term.constants())
                .toList();
        return switch (term.operator()) {
            case EQUAL, IN -> String.join(",", values);
            case NOT_EQUAL -> "{\"anything-but\":" + values.get(0) + "}";
            case LESS -> numeric("\"<\"," + values.get(0));
            case GREATER -> numeric("\">\"," + values.get(0));
            case AT_LEAST -> numeric("\">=\"," + values.get(0));
            // Ruler refuses a range whose ends are equal.
            case BETWEEN ->
                values.get(0).equals(values.get(1))
                        ? values.get(0)
                        : numeric("\">=\"," + values.get(0) + ",\"<=\"," + values.get(1));
            case IS_NULL, IS_NOT_NULL -> throw new IllegalArgumentException("Event Ruler runs only W1 to W4");
        };
    }

    private static String numeric(String bounds) {
        return "{\"numeric\":[" + bounds + "]}";
    }

    private static String json(@Nullable Object value) {
        return value instanceof String text ? '"' + text + '"' : String.valueOf(value);
    }

    private interface RuleAction {
        void apply(Integer name, String rule) throws IOException;
    }
}

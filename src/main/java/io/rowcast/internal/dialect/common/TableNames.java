package io.rowcast.internal.dialect.common;

import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What a statement's FROM clauses name, at any depth. One pass without recursion, over tokens that nothing has checked. */
public final class TableNames {

    private final List<Token> tokens;
    private final Dialect dialect;
    private final IntFunction<@Nullable List<Token>> inputOfCall;
    private final Set<String> tables = new LinkedHashSet<>();
    private final Map<Integer, Integer> names = new LinkedHashMap<>();
    private final Map<Integer, List<String>> withClauses = new HashMap<>();

    /** How many WITH queries of each name are in scope. */
    private final Map<String, Integer> inScope = new HashMap<>();

    private final Deque<Level> outer = new ArrayDeque<>();
    private Level level = new Level(0, false);

    TableNames(List<Token> tokens, Dialect dialect) {
        this(tokens, dialect, at -> null);
    }

    /** @param inputOfCall gives what a TUMBLE or HOP at a position reads; null if the item there is none */
    public TableNames(List<Token> tokens, Dialect dialect, IntFunction<@Nullable List<Token>> inputOfCall) {
        this.tokens = tokens;
        this.dialect = dialect;
        this.inputOfCall = inputOfCall;
        for (int i = 0; i < tokens.size(); i++) {
            step(i);
        }
    }

    /** The stored names that have no schema, and are not those of its own WITH queries. */
    public Set<String> tables() {
        return tables;
    }

    /** Where each name of a table or view starts and ends, in order. That of a window's input is left out. */
    public Map<Integer, Integer> names() {
        return names;
    }

    /** The stored names that the WITH at a position defines. */
    public List<String> definedAt(int position) {
        return withClauses.getOrDefault(position, List.of());
    }

    private void step(int at) {
        boolean item = level.beforeItem;
        level.beforeItem = false;
        if (level.inWith && startsDefinition(at)) {
            define(at);
            return;
        }
        switch (keyword(at)) {
            case "(", "[" -> {
                outer.push(level);
                level = new Level(at + 1, item);
            }
            case ")", "]" -> close();
            case "," -> level.beforeItem = level.inFrom;
            case "select" -> {
                level.selects = true;
                level.inFrom = false;
                level.inWith = false;
            }
            case "table" -> {
                level.beforeItem = true;
                level.inFrom = false;
                level.inWith = false;
            }
            case "with" -> startWith(at);
            case "from" -> {
                level.beforeItem = level.selects && Tokens.isFrom(tokens, at) && !isRowsFrom(at);
                level.inFrom |= level.beforeItem;
            }
            case "join" -> level.beforeItem = level.inFrom;
            case "lateral", "only" -> level.beforeItem = item;
            case "where",
                    "group",
                    "having",
                    "window",
                    "order",
                    "limit",
                    "offset",
                    "fetch",
                    "for",
                    "union",
                    "intersect",
                    "except" -> level.inFrom = false;
            default -> {
                if (at == level.start
                        && keyword(at).equals("values")
                        && keyword(at + 1).equals("(")) {
                    level.inFrom = false;
                } else if (item && tokens.get(at).isName()) {
                    item(at);
                }
            }
        }
    }

    private void item(int at) {
        List<Token> input = inputOfCall.apply(at);
        if (input == null) {
            int end = at + 1;
            while (keyword(end).equals(".") && Tokens.at(tokens, end + 1).isName()) {
                end += 2;
            }
            boolean named = !keyword(end).equals("(") && !keyword(end).equals(".");
            if (named && (end > at + 1 || table(tokens.get(at)))) {
                names.put(at, end);
            }
        } else if (input.size() == 1) {
            table(input.get(0));
        }
    }

    /** Returns false for a WITH query. */
    private boolean table(Token name) {
        String stored = dialect.storedName(name.text());
        boolean isTable = inScope.getOrDefault(stored, 0) == 0;
        if (isTable) {
            tables.add(stored);
        }
        return isTable;
    }

    private void startWith(int at) {
        if (at == level.start) {
            level.inWith = true;
            level.inFrom = false;
            level.recursive = isRecursive(tokens, at);
            withClauses.put(at, level.defined);
        }
    }

    /** Whether the WITH at a position is RECURSIVE, which could also be the name of its first query. */
    public static boolean isRecursive(List<Token> tokens, int with) {
        return with + 2 < tokens.size()
                && tokens.get(with + 1).is("recursive")
                && !tokens.get(with + 2).is("as")
                && !tokens.get(with + 2).is("(");
    }

    private boolean startsDefinition(int at) {
        return (at == level.start + (level.recursive ? 2 : 1) || keyword(at - 1).equals(","))
                && tokens.get(at).isName()
                && (keyword(at + 1).equals("as") || keyword(at + 1).equals("("));
    }

    private void define(int at) {
        level.pending = dialect.storedName(tokens.get(at).text());
        if (level.recursive) {
            bringIntoScope();
        }
    }

    private void bringIntoScope() {
        if (level.pending != null) {
            level.defined.add(level.pending);
            inScope.merge(level.pending, 1, Integer::sum);
            level.pending = null;
        }
    }

    private void close() {
        if (outer.isEmpty()) {
            return;
        }
        level.defined.forEach(name -> inScope.merge(name, -1, Integer::sum));
        int before = level.start - 2;
        level = outer.pop();
        if (before >= 0 && (tokens.get(before).is("as") || tokens.get(before).is("materialized"))) {
            bringIntoScope();
        }
    }

    private boolean isRowsFrom(int at) {
        return level.inFrom && keyword(at - 1).equals("rows");
    }

    private String keyword(int at) {
        return Tokens.keyword(tokens, at);
    }

    /** The inside of one pair of brackets, or the statement outside them all. */
    private static final class Level {

        final int start;
        final List<String> defined = new ArrayList<>();
        boolean beforeItem;
        boolean inFrom;
        boolean inWith;
        boolean recursive;

        /** Without a SELECT, a FROM belongs to a function such as EXTRACT. */
        boolean selects;

        /** A WITH query that comes into scope only after its own body. */
        @Nullable
        String pending;

        /** Parentheses in the place of an item may hold a join. */
        Level(int start, boolean isItem) {
            this.start = start;
            this.beforeItem = isItem;
            this.inFrom = isItem;
        }
    }
}

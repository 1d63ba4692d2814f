package io.rowcast.internal.sql.bind;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The rows that a SELECT reads, under the names by which its expressions know them. */
public final class Scope {

    /**
     * A FROM item whose name can stand before a dot.
     *
     * @param name with the schema if that may be written too; empty if it has none, or an alias hides it
     * @param table set if the item is a table itself
     */
    public record Range(
            List<String> name, List<Cell> columns, @Nullable TableDefinition table) {

        public boolean isCalled(List<String> qualifier) {
            return qualifier.size() <= name.size()
                    && qualifier.equals(name.subList(name.size() - qualifier.size(), name.size()));
        }

        String visibleName() {
            return name.isEmpty() ? "" : name.get(name.size() - 1);
        }

        String described() {
            if (table != null) {
                return table.name().toString();
            }
            return name.isEmpty() ? "the subquery" : Token.excerpt(visibleName());
        }
    }

    private final Rows rows;
    private final List<Range> ranges;
    private final @Nullable Scope outer;
    private final Binding binding;
    private final UnaryOperator<Cell> view;

    /** @param outer that of the query in whose condition this SELECT stands */
    public Scope(Rows rows, List<Range> ranges, @Nullable Scope outer, Binding binding) {
        this(rows, ranges, outer, binding, UnaryOperator.identity());
    }

    private Scope(Rows rows, List<Range> ranges, @Nullable Scope outer, Binding binding, UnaryOperator<Cell> view) {
        this.rows = rows;
        this.ranges = ranges;
        this.outer = outer;
        this.binding = binding;
        this.view = view;
    }

    /** A table alone, under its own name. */
    public static Scope of(Step.Table table, @Nullable Scope outer, Binding binding) {
        Rows rows = Rows.of(table);
        QualifiedName name = table.definition().name();
        Range range = new Range(List.of(name.schema(), name.name()), rows.columns(), table.definition());
        return new Scope(rows, List.of(range), outer, binding);
    }

    public Rows rows() {
        return rows;
    }

    List<Range> ranges() {
        return ranges;
    }

    Binding binding() {
        return binding;
    }

    boolean isNested() {
        return outer != null;
    }

    /** No less than that of any rows whose columns it has. */
    public int depth() {
        return outer == null ? rows.depth() : Math.max(rows.depth(), outer.depth());
    }

    Scope with(Rows newRows, List<Range> newRanges) {
        return new Scope(newRows, newRanges, outer, binding);
    }

    /** As a subquery sees it from HAVING, where each column must be one of a group. */
    Scope seenThrough(UnaryOperator<Cell> newView) {
        return new Scope(rows, ranges, outer, binding, newView);
    }

    Scope aliased(String alias, List<String> columnAliases) {
        Rows renamed = rows.renamed(alias, columnAliases);
        if (ranges.size() == 1) {
            return with(
                    renamed,
                    List.of(new Range(
                            List.of(alias), renamed.columns(), ranges.get(0).table())));
        }
        // The primary keys of joined tables still count for GROUP BY.
        List<Range> hidden = ranges.stream()
                .map(range -> new Range(List.of(), range.columns(), range.table()))
                .toList();
        return with(renamed, Lists.concat(List.of(new Range(List.of(alias), renamed.columns(), null)), hidden));
    }

    boolean has(String column) {
        return rows.columns().stream().anyMatch(cell -> cell.name().equals(column));
    }

    /** The value of a column, to be put in its place. */
    Operand value(Syntax column) {
        Cell cell = cell(column);
        if (!(cell.expr() instanceof Expr.Leaf)) {
            binding.expansion.count(cell.expr());
        }
        return cell.value();
    }

    public Cell cell(Syntax column) {
        String name = column.text();
        if (!column.operands().isEmpty()) {
            Scope owner = ownerOf(column);
            Range range = Objects.requireNonNull(owner.range(column));
            Cell cell = find(name, range.columns(), List.of(range));
            if (cell == null) {
                throw binding.rules.mayTakeRow(name) ? wholeRow() : unknown(name, range.columns(), List.of(range));
            }
            return owner.view.apply(cell);
        }
        boolean namesRows = false;
        for (Scope scope = this; scope != null; scope = scope.outer) {
            Cell cell = find(name, scope.rows.columns(), scope.ranges);
            if (cell != null) {
                return scope.view.apply(cell);
            }
            namesRows |= scope.ranges.stream().anyMatch(range -> range.isCalled(List.of(name)));
        }
        throw namesRows ? wholeRow() : unknown(name, rows.columns(), ranges);
    }

    /** What a {@code *} stands for. */
    List<Cell> columns(Syntax star) {
        if (star.operands().isEmpty()) {
            return rows.columns();
        }
        Scope owner = ownerOf(star);
        return Objects.requireNonNull(owner.range(star)).columns().stream()
                .map(owner.view)
                .toList();
    }

    /** The nearest scope that has what stands before the dot of a column or a {@code *}. */
    private Scope ownerOf(Syntax qualified) {
        for (Scope scope = this; scope != null; scope = scope.outer) {
            if (scope.range(qualified) != null) {
                return scope;
            }
        }
        List<String> names = ranges.stream()
                .map(Range::visibleName)
                .filter(name -> !name.isEmpty())
                .toList();
        throw ErrorCode.UNKNOWN_TABLE.exception(Token.excerpt(String.join(".", qualifier(qualified)))
                + " is not in the FROM clause. "
                + (names.isEmpty()
                        ? "Give the subquery an alias"
                        : "Did you mean '" + String.join("' or '", names) + "'?"));
    }

    private @Nullable Range range(Syntax qualified) {
        List<String> qualifier = qualifier(qualified);
        List<Range> called =
                ranges.stream().filter(range -> range.isCalled(qualifier)).toList();
        if (called.size() > 1) {
            throw ErrorCode.INVALID_SQL.exception(Token.excerpt(String.join(".", qualifier))
                    + " is ambiguous: the FROM clause has two tables of that name. Give one an alias");
        }
        return called.isEmpty() ? null : called.get(0);
    }

    private static List<String> qualifier(Syntax qualified) {
        return qualified.operands().stream().map(Syntax::text).toList();
    }

    private @Nullable Cell find(String name, List<Cell> columns, List<Range> owners) {
        Cell found = null;
        for (Cell cell : columns) {
            if (cell.name().equals(name)) {
                if (found != null) {
                    throw ErrorCode.INVALID_SQL.exception(Token.excerpt(name) + " is ambiguous: " + described(owners)
                            + " has two columns of that name. "
                            + (owners.size() == 1 ? "Rename one of them" : "Write its table before it"));
                }
                found = cell;
            }
        }
        if (found == null
                && binding.rules.syntax().isSystemColumn(name)
                && owners.stream().anyMatch(range -> range.table() != null)) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query reads the system column " + name + ", which changes do not carry");
        }
        return found;
    }

    private static RowcastException wholeRow() {
        return ErrorCode.NEEDS_REREAD.exception("the query uses a whole row as a value");
    }

    private static RowcastException unknown(String column, List<Cell> columns, List<Range> owners) {
        return ErrorCode.UNKNOWN_COLUMN.exception("the query reads " + Token.excerpt(column) + ", which "
                + described(owners) + " lacks."
                + Suggestions.forName(column, columns.stream().map(Cell::name)));
    }

    private static String described(List<Range> owners) {
        return owners.size() == 1 ? owners.get(0).described() : "the FROM clause";
    }
}

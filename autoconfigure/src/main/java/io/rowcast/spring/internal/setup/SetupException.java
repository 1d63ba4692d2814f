package io.rowcast.spring.internal.setup;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A start that cannot succeed until somebody changes the database or the configuration. */
public final class SetupException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String remedy;
    private transient @Nullable UnfitTable unfit;

    public SetupException(String problem, String remedy) {
        this(problem, remedy, null);
    }

    public SetupException(String problem, String remedy, @Nullable Throwable cause) {
        super(problem + " " + remedy, cause);
        this.problem = problem;
        this.remedy = remedy;
    }

    /** With a remedy that ends in a script, set off by a blank line so that it can be pasted into psql. */
    public static SetupException withSql(String problem, String instruction, List<String> statements) {
        return new SetupException(problem, instruction + "\n\n" + String.join(";\n", statements) + ";");
    }

    public static SetupException nameInUse(String source) {
        return new SetupException(
                "Another running application captures this database under the name " + source + ".",
                "Stop it first, or give this one a rowcast.source.name of its own.");
    }

    /** Says that the other tables may be fit, and returns this. */
    public SetupException blaming(UnfitTable table) {
        unfit = table;
        return this;
    }

    public @Nullable UnfitTable unfit() {
        return unfit;
    }

    /** Both findings with one script, if each has one; otherwise this alone. */
    public SetupException and(SetupException other) {
        int script = other.remedy.indexOf("\n\n");
        return script < 0 || !remedy.contains("\n\n")
                ? this
                : new SetupException(problem + " " + other.problem, remedy + other.remedy.substring(script + 1));
    }

    String problem() {
        return problem;
    }

    String remedy() {
        return remedy;
    }
}

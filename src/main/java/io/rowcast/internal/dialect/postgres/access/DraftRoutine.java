package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.catalog.QualifiedName;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A function or procedure while DDL is being read. */
final class DraftRoutine extends Owned {

    /** The types of its input parameters. */
    final List<String> arguments;

    final Set<String> settings = new TreeSet<>();

    QualifiedName name;
    int requiredArguments;
    boolean procedure;
    boolean definer;
    String language = "sql";

    /** Null if it gives a set, or has output parameters. */
    @Nullable
    String returnType;

    /** Its body, if that is a string. */
    String source = "";

    /** Its body, if that is not a string. */
    @Nullable
    BoundText body;

    /** What its statements have said of it, other than its body. */
    String declaration = "";

    DraftRoutine(QualifiedName name, List<String> arguments, DraftRole owner) {
        super(owner);
        this.name = name;
        this.arguments = arguments;
    }

    String signature() {
        return name + "(" + String.join(", ", arguments) + ")";
    }

    /** Its body in either form. */
    String code() {
        return body == null ? source : body.sql();
    }

    RoutineSource build(boolean onSearchPath) {
        boolean plain = language.equals("sql") && arguments.isEmpty() && settings.isEmpty() && returnType != null;
        boolean readable = language.equals("sql") || language.equals("plpgsql");
        return new RoutineSource(
                name,
                onSearchPath,
                requiredArguments,
                arguments.size(),
                Objects.requireNonNullElse(returnType, "record"),
                plain,
                settings.contains("search_path"),
                acl.grantees(),
                definer ? owner.name : null,
                body == null,
                readable ? code() : "",
                readable ? declaration : declaration + source,
                body == null ? Uses.NOTHING : body.uses());
    }
}

package io.rowcast.internal.dialect;

import io.rowcast.RowcastException;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** How a database's row policies ask who is reading. Thread-safe. Every refusal is a {@link RowcastException}. */
public interface PolicyRules {

    /**
     * The reading of a setting that callers supply.
     *
     * @param required whether the database raises an error if it is unset, rather than giving NULL
     */
    record SettingCall(String name, boolean required) {}

    /** Whether this keyword stands for the role under which a query runs. */
    boolean isRole(String keyword);

    /** Empty if the call reads no setting. Refuses one that reads a setting which callers do not supply. */
    Optional<SettingCall> setting(Syntax call);

    /** A function's one statement, without an end mark, as a query. */
    List<Token> asQuery(List<Token> body);

    /** The same expression, for a role's name that is given as text. Refuses one for which that makes a difference. */
    Syntax withRoleAsText(Syntax expression, Predicate<Syntax> isRole);
}

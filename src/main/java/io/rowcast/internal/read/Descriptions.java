package io.rowcast.internal.read;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.ParameterRefusal;
import io.rowcast.internal.dialect.ReadSession;
import io.rowcast.internal.dialect.ReadSession.Description;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Has the database describe one query, and the forms of it that select more. */
final class Descriptions {

    record Described(ReadStatement statement, Description description) {}

    private static final int MAX_MENDS = 128;
    private static final Set<TypeKind> TIMES = Set.of(TypeKind.DATE, TypeKind.TIMESTAMP, TypeKind.TIMESTAMPTZ);

    private final ReadSession session;
    private final WindowedQuery query;
    private final Parameters parameters;
    private Set<Token> refusedSums = Set.of();

    Descriptions(ReadSession session, WindowedQuery query, Parameters parameters) {
        this.session = session;
        this.query = query;
        this.parameters = parameters;
    }

    /** Of the query itself, which comes first. */
    Described ofWritten() throws SQLException {
        List<Token> tokens = query.marked();
        try {
            return of(tokens);
        } catch (RowcastException refusal) {
            for (Set<Token> calls : RefusedSums.suspects(tokens, refusal)) {
                refusedSums = calls;
                Described described = unlessRefused(tokens);
                if (described != null) {
                    return described;
                }
            }
            if (refusal.code().equals(ErrorCode.TYPE_MISMATCH.name())) {
                requireTimeColumns(tokens);
            }
            throw refusal;
        }
    }

    Described of(List<Token> tokens) throws SQLException {
        List<Token> plain = query.plainSql(tokens);
        for (int mends = 0; ; mends++) {
            ReadStatement statement = parameters.write(plain);
            ReadStatement asked =
                    refusedSums.isEmpty() ? statement : parameters.write(RefusedSums.overNumbers(plain, refusedSums));
            try {
                return new Described(statement, session.describe(asked.sql(), asked.binds()));
            } catch (ParameterRefusal refusal) {
                if (mends == MAX_MENDS || !parameters.mend(refusal)) {
                    throw refusal.refusal();
                }
            }
        }
    }

    /** Null if the database refuses it for good. */
    @Nullable
    Described unlessRefused(List<Token> tokens) throws SQLException {
        try {
            return of(tokens);
        } catch (RowcastException refusal) {
            if (refusal.code().equals(ErrorCode.READ_TIMEOUT.name())) {
                throw refusal;
            }
            return null;
        }
    }

    /** The database's own refusal would be about the SQL that stands for the windows. */
    private void requireTimeColumns(List<Token> tokens) throws SQLException {
        for (int i = 0; i < tokens.size(); i++) {
            if (!WindowedQuery.isMark(tokens.get(i))) {
                continue;
            }
            List<Token> probe = new ArrayList<>(withQueriesBefore(tokens, i));
            probe.addAll(List.of(Tokens.verbatim("select"), WindowedQuery.column(tokens, i), Tokens.verbatim("from")));
            probe.addAll(WindowedQuery.input(tokens, i));
            probe.add(Tokens.verbatim("as input"));
            Described column = unlessRefused(probe);
            SqlType type = column == null ? null : column.description().types().get(0);
            if (type != null && !TIMES.contains(type.kind())) {
                throw ErrorCode.TYPE_MISMATCH.exception("the time column "
                        + Token.excerpt(query.call(tokens.get(i)).column()) + " of a TUMBLE or HOP must be a timestamp,"
                        + " timestamptz or date, but has the type " + type);
            }
        }
    }

    /** The query's WITH clause, up to the last definition that ends before a position. */
    private static List<Token> withQueriesBefore(List<Token> tokens, int position) {
        int end = 0;
        int i = 0;
        while (tokens.get(0).is("with") && i < position && !tokens.get(i).is("select")) {
            int next = Tokens.after(tokens, i);
            end = next <= position && Tokens.opensSubquery(tokens, i) ? next : end;
            i = next;
        }
        return tokens.subList(0, end);
    }
}

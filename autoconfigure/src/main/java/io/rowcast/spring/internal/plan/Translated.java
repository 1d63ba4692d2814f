package io.rowcast.spring.internal.plan;

import io.rowcast.RowcastException;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.internal.definition.Definition;
import io.rowcast.spring.internal.definition.Durability;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.definition.QueryForm;
import io.rowcast.spring.internal.jpa.PersistenceUnit;
import io.rowcast.spring.internal.jpa.SqlQuery;
import io.rowcast.spring.internal.mapping.MappableQuery;
import io.rowcast.spring.internal.mapping.RowMapper;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.data.core.PropertyReferenceException;

/** A {@link LiveQuery} as SQL. It is made on the caller's thread, whose tenant and filters Hibernate then applies. */
public record Translated(String id, MappableQuery query, Definition definition) {

    public static Translated of(LiveQuery<?> query, BeanFactory beans) {
        Definition definition = Definition.of(query);
        checkThrottle(definition);
        String id = definition.id();
        return new Translated(id == null ? newId() : id, translate(definition.form(), beans), definition);
    }

    public static String newId() {
        return UUID.randomUUID().toString();
    }

    public Options options() {
        return definition.options();
    }

    public boolean isDurable() {
        return definition.durability() != null;
    }

    @Nullable
    public String topic() {
        Durability durability = definition.durability();
        return durability == null ? null : durability.topic();
    }

    public RowMapper mapper(Plan plan) {
        return mapper(plan, query.declaredType());
    }

    /** A tuple has no form in JSON, so its cells are written unless the query maps it to something else. */
    public RowMapper streamMapper(Plan plan) {
        return definition.mapper() == null ? mapper(plan, query.naturalType()) : mapper(plan);
    }

    private RowMapper mapper(Plan plan, ResolvableType unasked) {
        Class<?> asked = definition.rowType();
        RowMapper typed = plan.mapper(asked == null ? unasked : ResolvableType.forClass(asked));
        Function<@Nullable Object, @Nullable Object> then = definition.mapper();
        if (then == null) {
            return typed;
        }
        RowMapper mapped = row -> then.apply(typed.map(row));
        return mapped.describedAs("the function given to LiveQuery.map");
    }

    private static void checkThrottle(Definition definition) {
        Options options = definition.options();
        if (options.throttle().isZero()) {
            return;
        }
        if (definition.durability() != null) {
            throw new RowcastException(
                    "INVALID_OPTION", "throttle does not go with durable, which delivers each transaction", null);
        }
        if (!options.kinds().containsAll(Options.DEFAULTS.kinds())) {
            throw new RowcastException(
                    "INVALID_OPTION",
                    "throttle does not go with on, since a net effect needs every kind of change",
                    null);
        }
    }

    private static MappableQuery translate(QueryForm form, BeanFactory beans) {
        if (form instanceof QueryForm.Sql sql) {
            return new SqlQuery(sql.query(), () -> PersistenceUnit.find(beans));
        }
        PersistenceUnit unit = PersistenceUnit.find(beans)
                .orElseThrow(
                        () -> invalid("Criteria need one EntityManagerFactory, or a primary one among several", null));
        try {
            return form instanceof QueryForm.Filter filter
                    ? unit.translate(filter)
                    : unit.translate((QueryForm.Criteria) form);
        } catch (RowcastException e) {
            throw e;
        } catch (PropertyReferenceException e) {
            throw invalid(String.valueOf(e.getMessage()), e);
        } catch (RuntimeException e) {
            throw invalid(e.toString(), e);
        }
    }

    private static RowcastException invalid(String detail, @Nullable Throwable cause) {
        return new RowcastException("INVALID_QUERY", detail, cause);
    }
}

package io.rowcast.spring.internal.jpa;

import io.rowcast.RowcastException;
import io.rowcast.engine.AccessRules;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Query;
import io.rowcast.engine.Table;
import io.rowcast.spring.ReadRule;
import io.rowcast.spring.internal.setup.SetupException;
import jakarta.persistence.EntityManagerFactory;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;

/** The application's {@link ReadRule} beans, by table. Thread-safe. */
public final class EntityRules {

    private final Map<Table, EntityRule<?>> rules = new LinkedHashMap<>();

    /** @throws SetupException if one could not be enforced */
    public EntityRules(ListableBeanFactory beans, Catalog catalog) {
        for (String bean : BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, ReadRule.class)) {
            ReadRule<?> rule = beans.getBean(bean, ReadRule.class);
            EntityManagerFactory factory =
                    beans.getBeanProvider(EntityManagerFactory.class).getIfUnique();
            if (factory == null) {
                throw invalid(bean, "it needs one EntityManagerFactory, or a primary one among several", null);
            }
            Table table = tableOf(bean, rule.entity(), factory, catalog);
            EntityRule<?> all = rules.computeIfAbsent(
                    table, first -> new EntityRule<>(rule.entity(), new PersistenceUnit(factory)));
            if (!all.entity().equals(rule.entity())) {
                throw invalid(bean, table + " has a rule of " + all.entity().getName() + " already", null);
            }
            all.add(bean, rule);
        }
    }

    /** Equal for equal rules of the database's. */
    public AccessRules addTo(AccessRules database) {
        AccessRules all = database;
        for (Map.Entry<Table, EntityRule<?>> rule : rules.entrySet()) {
            all = all.withRule(rule.getKey(), rule.getValue());
        }
        return all;
    }

    private static Table tableOf(String bean, Class<?> entity, EntityManagerFactory factory, Catalog catalog) {
        EntityPersister persister = factory.unwrap(SessionFactoryImplementor.class)
                .getMappingMetamodel()
                .findEntityDescriptor(entity);
        if (persister == null) {
            throw invalid(bean, entity.getName() + " is not an entity", null);
        }
        if (persister.getSuperMappingType() != null) {
            throw invalid(bean, "a rule is for a whole table, so it belongs to " + persister.getRootEntityName(), null);
        }
        List<String> tables = Stream.<EntityMappingType>concat(
                        Stream.of(persister), persister.getSubMappingTypes().stream())
                .flatMap(type -> Arrays.stream(type.getEntityPersister().getPropertySpaces()))
                .distinct()
                .toList();
        if (tables.size() != 1) {
            throw invalid(
                    bean, entity.getName() + " is spread over " + tables + ", and a rule protects one table", null);
        }
        try {
            Table table = catalog.table(tables.get(0));
            // The engine says now, and not at the first subscription, if this table can have none.
            AccessRules.fromDdl(catalog, "").withRule(table, caller -> Query.of(""));
            return table;
        } catch (RowcastException refusal) {
            throw invalid(bean, refusal.detail(), refusal);
        }
    }

    private static SetupException invalid(String bean, String problem, @Nullable Throwable cause) {
        return new SetupException(
                "The read rule '" + bean + "' cannot be enforced: " + problem
                        + (problem.matches("(?s).*[.?]") ? "" : "."),
                "Mend that, or protect the rows with a policy in the database.",
                cause);
    }
}

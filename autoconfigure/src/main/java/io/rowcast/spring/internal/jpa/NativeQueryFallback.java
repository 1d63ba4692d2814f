package io.rowcast.spring.internal.jpa;

import org.springframework.beans.MutablePropertyValues;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.data.jpa.repository.query.DeclaredQuery;
import org.springframework.data.jpa.repository.query.QueryEnhancerFactories;
import org.springframework.data.jpa.repository.query.QueryEnhancerFactory;
import org.springframework.data.jpa.repository.query.QueryEnhancerSelector;

/**
 * Spring Data parses the application's native queries with JSqlParser as soon as that is on the class path, and rejects
 * valid SQL that it cannot read. Rowcast puts it there, so it has such a query treated as it was without.
 */
public final class NativeQueryFallback implements QueryEnhancerSelector {

    private static final String PROPERTY = "queryEnhancerSelector";

    /** Takes over in each repository for which the application has not chosen a selector. */
    public static void install(ConfigurableListableBeanFactory beans) {
        for (String name : beans.getBeanDefinitionNames()) {
            MutablePropertyValues properties = beans.getBeanDefinition(name).getPropertyValues();
            if (DefaultQueryEnhancerSelector.class.equals(properties.get(PROPERTY))) {
                properties.add(PROPERTY, NativeQueryFallback.class);
            }
        }
    }

    @Override
    public QueryEnhancerFactory select(DeclaredQuery query) {
        QueryEnhancerFactory usual = DEFAULT_SELECTOR.select(query);
        return !query.isNative() || canRead(usual, query) ? usual : QueryEnhancerFactories.fallback();
    }

    private static boolean canRead(QueryEnhancerFactory parser, DeclaredQuery query) {
        try {
            parser.create(query);
            return true;
        } catch (RuntimeException e) {
            return false;
        }
    }
}

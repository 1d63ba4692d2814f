package io.rowcast.spring.internal.listener;

import io.rowcast.spring.Subscribe;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;

/** Finds the declarations in a bean factory, without creating any bean. */
final class DeclarationScanner {

    private DeclarationScanner() {}

    static List<Declaration> scan(ConfigurableListableBeanFactory beans) {
        List<Declaration> found = new ArrayList<>();
        for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
            // A scoped bean is seen through its proxy, which has the name that users know.
            Class<?> type = ScopedProxyUtils.isScopedTarget(name) ? null : targetClass(beans, name);
            if (type != null) {
                Subscribe onBean = beans.findAnnotationOnBean(name, Subscribe.class, false);
                if (onBean != null) {
                    found.add(new Declaration(name, type, null, onBean));
                }
                listeners(type).entrySet().stream()
                        .sorted(Comparator.comparing(entry -> entry.getKey().toString()))
                        .forEach(entry -> found.add(new Declaration(name, type, entry.getKey(), entry.getValue())));
            }
        }
        return found;
    }

    private static @Nullable Class<?> targetClass(ConfigurableListableBeanFactory beans, String name) {
        Object singleton =
                beans.containsSingleton(name) && !beans.isFactoryBean(name) ? beans.getSingleton(name) : null;
        Class<?> type = singleton == null
                ? AutoProxyUtils.determineTargetClass(beans, name)
                : AopProxyUtils.ultimateTargetClass(singleton);
        return type == null ? null : ClassUtils.getUserClass(type);
    }

    private static Map<Method, Subscribe> listeners(Class<?> type) {
        if (!AnnotationUtils.isCandidateClass(type, Subscribe.class)) {
            return Map.of();
        }
        MethodIntrospector.MetadataLookup<Subscribe> lookup = method -> {
            Subscribe found = AnnotatedElementUtils.findMergedAnnotation(method, Subscribe.class);
            return found == null || AnnotatedElementUtils.hasAnnotation(method, Bean.class) ? null : found;
        };
        try {
            return MethodIntrospector.selectMethods(type, lookup);
        } catch (IllegalStateException | NoClassDefFoundError e) {
            // Some of Spring's own classes have methods whose parameter types are not on the class path.
            if (type.getName().startsWith("org.springframework.")) {
                return Map.of();
            }
            throw e;
        }
    }
}

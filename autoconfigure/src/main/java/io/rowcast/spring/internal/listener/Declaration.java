package io.rowcast.spring.internal.listener;

import io.rowcast.RowcastException;
import io.rowcast.spring.Subscribe;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * One {@link Subscribe} annotation and where it stands.
 *
 * @param beanClass the class behind any proxy
 * @param listener null when the bean is itself the query
 */
record Declaration(
        String beanName, Class<?> beanClass, @Nullable Method listener, Subscribe annotation) {

    static final String INVALID_DECLARATION = "INVALID_DECLARATION";

    String id() {
        if (!annotation.id().isEmpty()) {
            return annotation.id();
        }
        return listener == null ? beanName : beanName + "." + listener.getName();
    }

    /** Where to find it, for messages. */
    String origin() {
        String bean = "bean '" + beanName + "'";
        return listener == null
                ? bean
                : bean + ", method " + ClassUtils.getShortName(beanClass) + "#" + listener.getName();
    }

    static RowcastException invalid(String detail) {
        return new RowcastException(INVALID_DECLARATION, detail, null);
    }
}

package io.rowcast.spring.internal.listener;

import io.rowcast.RowcastException;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.internal.definition.Audience;
import io.rowcast.spring.internal.definition.Durability;
import io.rowcast.spring.internal.definition.Eviction;
import io.rowcast.spring.internal.definition.Options;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/**
 * One {@link Subscribe} annotation and where it stands.
 *
 * @param beanName for one that the configuration declares, its name there
 * @param beanClass the class behind any proxy; {@code void} for one that the configuration declares
 * @param listener null when its changes are published as events
 */
record Declaration(
        String beanName, Class<?> beanClass, @Nullable Method listener, Subscribe annotation) {

    static final String INVALID_DECLARATION = "INVALID_DECLARATION";

    static Declaration configured(String name, Subscribe annotation) {
        return new Declaration(name, void.class, null, annotation);
    }

    boolean isConfigured() {
        return beanClass == void.class;
    }

    Options options(Environment environment) {
        Eviction eviction = new Eviction(
                duration("retention", annotation.retention(), environment),
                duration(isConfigured() ? "close-after" : "closeAfter", annotation.closeAfter(), environment));
        return new Options(
                List.of(annotation.on()),
                annotation.snapshot(),
                annotation.allowReread(),
                eviction,
                Audience.APPLICATION);
    }

    /** Null if it is session-bound. */
    @Nullable
    Durability durability(Environment environment) {
        String topic =
                environment.resolveRequiredPlaceholders(annotation.topic()).strip();
        if (listener != null && !topic.isEmpty()) {
            throw invalid("a listener takes the results itself, so it has no topic. Put @Subscribe on a bean that is"
                    + " the query, or use rowcast.subscriptions");
        }
        if (annotation.scope() == Subscribe.Scope.INSTANCE) {
            if (!topic.isEmpty() || annotation.formerIds().length > 0) {
                throw invalid("a topic and former ids need the scope CLUSTER, since INSTANCE stores nothing");
            }
            return null;
        }
        try {
            return new Durability(List.of(annotation.formerIds()), topic.isEmpty() ? null : topic);
        } catch (IllegalArgumentException e) {
            throw new RowcastException(INVALID_DECLARATION, String.valueOf(e.getMessage()), e);
        }
    }

    String howToAllowReread() {
        return "To have the database run it again after each change, set "
                + (isConfigured() ? origin() + ".allow-reread=true" : "allowReread = true");
    }

    String id() {
        if (!annotation.id().isEmpty()) {
            return annotation.id();
        }
        return listener == null ? beanName : beanName + "." + listener.getName();
    }

    /** Where to find it, for messages. */
    String origin() {
        if (isConfigured()) {
            return ConfiguredSubscriptions.PREFIX + "." + beanName;
        }
        String bean = "bean '" + beanName + "'";
        return listener == null
                ? bean
                : bean + ", method " + ClassUtils.getShortName(beanClass) + "#" + listener.getName();
    }

    static RowcastException invalid(String detail) {
        return new RowcastException(INVALID_DECLARATION, detail, null);
    }

    private static @Nullable Duration duration(String option, String written, Environment environment) {
        String text = environment.resolveRequiredPlaceholders(written);
        try {
            return text.isBlank() ? null : Eviction.parse(option, text);
        } catch (IllegalArgumentException e) {
            throw new RowcastException(INVALID_DECLARATION, String.valueOf(e.getMessage()), e);
        }
    }
}

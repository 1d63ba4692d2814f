package io.rowcast.spring.internal.listener;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.RowcastException;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.mapping.RowMapper;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ReflectionUtils;

/** A checked listener method. It is called through its bean's proxy, so that advice such as a transaction applies. */
final class ListenerMethod {

    private final Object bean;
    private final Method invocable;
    private final ResolvableType parameter;
    private final TransactionSettings transactions;

    ListenerMethod(Declaration declaration, Method method, BeanFactory beans) {
        Class<?> taken = method.getParameterCount() == 1 ? method.getParameterTypes()[0] : void.class;
        if (taken != Change.class && taken != ChangeBatch.class) {
            throw Declaration.invalid("a listener takes one parameter, a Change<T> or a ChangeBatch<T>");
        }
        if (method.getReturnType() != void.class) {
            throw Declaration.invalid("a listener returns void: a change counts as handled when the method returns");
        }
        if (AnnotatedElementUtils.hasAnnotation(method, Async.class)
                || AnnotatedElementUtils.hasAnnotation(declaration.beanClass(), Async.class)) {
            throw Declaration.invalid("@Async would acknowledge changes before they are handled, and lose their order."
                    + " Remove it: listeners already run on threads of their own");
        }
        String name = declaration.beanName();
        if (!beans.isSingleton(name) || beans.containsBean(ScopedProxyUtils.getTargetBeanName(name))) {
            throw Declaration.invalid("a listener's bean must be a singleton");
        }
        this.bean = beans.getBean(name);
        this.invocable = throughProxy(method, bean);
        this.parameter = ResolvableType.forMethodParameter(method, 0, declaration.beanClass());
        this.transactions = new TransactionSettings(declaration, method, bean, beans);
        ReflectionUtils.makeAccessible(invocable);
    }

    /** The {@code T} of its parameter; nothing if it takes any. */
    Optional<ResolvableType> rowType() {
        return Optional.of(parameter.getGeneric()).filter(type -> type.toClass() != Object.class);
    }

    Recipient recipient(String subscription, RowMapper mapper, int width) {
        return parameter.toClass() == Change.class
                ? new Recipient(subscription, mapper, width, this::invoke, null)
                : new Recipient(subscription, mapper, width, null, this::invoke);
    }

    /**
     * The same for a durable subscription, whose acknowledgements commit with the method's transaction where they can.
     *
     * @param store the application's DataSource that the store is in; null if it is elsewhere
     * @throws RowcastException if the method's transaction settings would defeat that
     */
    Recipient durableRecipient(String subscription, RowMapper mapper, int width, @Nullable DataSource store) {
        return recipient(subscription, mapper, width).in(transactions.on(store));
    }

    private void invoke(Object argument) throws Throwable {
        try {
            invocable.invoke(bean, argument);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    private static Method throughProxy(Method method, Object bean) {
        int modifiers = method.getModifiers();
        if (!AopUtils.isAopProxy(bean) || Modifier.isStatic(modifiers)) {
            return method;
        }
        if (AopUtils.isCglibProxy(bean) && (Modifier.isPrivate(modifiers) || Modifier.isFinal(modifiers))) {
            throw Declaration.invalid("the bean is a proxy, which cannot pass on a call to a private or final method."
                    + " Remove that modifier");
        }
        try {
            return AopUtils.selectInvocableMethod(method, bean.getClass());
        } catch (IllegalStateException e) {
            throw new RowcastException(
                    Declaration.INVALID_DECLARATION,
                    "the bean is a JDK proxy, and none of its interfaces declares the method. Declare it in one,"
                            + " or set spring.aop.proxy-target-class=true",
                    e);
        }
    }
}

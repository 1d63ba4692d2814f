package io.rowcast.spring.internal.listener;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.delivery.ListenerTransaction;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import javax.sql.DataSource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.orm.jpa.DefaultJpaDialect;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.util.ClassUtils;

/** Finds out, from the advice on its bean, whether a listener's acknowledgements can commit with its writes. */
final class TransactionSettings {

    private static final Log LOG = LogFactory.getLog(TransactionSettings.class);

    private final Declaration declaration;
    private final Method method;
    private final Object bean;
    private final BeanFactory beans;

    TransactionSettings(Declaration declaration, Method method, Object bean, BeanFactory beans) {
        this.declaration = declaration;
        this.method = method;
        this.bean = bean;
        this.beans = beans;
    }

    /**
     * Null if the listener has no transaction in the store's database.
     *
     * @param store the application's DataSource that the store is in; null if it is elsewhere
     * @throws RowcastException if it has, but its settings would defeat the purpose
     */
    @Nullable
    ListenerTransaction on(@Nullable DataSource store) {
        Advice advice = Modifier.isStatic(method.getModifiers()) ? null : advice();
        if (advice == null && attribute(new AnnotationTransactionAttributeSource(false)) == null) {
            return null;
        }
        if (store == null) {
            return atLeastOnce("Rowcast's store is not in the application's DataSource");
        }
        if (advice == null) {
            throw Declaration.invalid("@Transactional has no effect here, since no transaction proxy intercepts the"
                    + " method. It must not be static, private or final, and transaction management must be enabled in"
                    + " proxy mode");
        }
        TransactionManager manager = manager(advice);
        DataSource dataSource = dataSourceOf(manager);
        if (dataSource == null || !behindProxies(dataSource).equals(behindProxies(store))) {
            return atLeastOnce("its transaction manager is not a JPA or JDBC one on the DataSource of Rowcast's store");
        }
        check(advice.attribute(), manager);
        return new ListenerTransaction(
                (PlatformTransactionManager) manager,
                dataSource,
                advice.attribute(),
                ClassUtils.getQualifiedMethodName(method, declaration.beanClass()));
    }

    private static void check(TransactionAttribute attribute, TransactionManager manager) {
        Propagation propagation = Arrays.stream(Propagation.values())
                .filter(each -> each.value() == attribute.getPropagationBehavior())
                .findFirst()
                .orElseThrow();
        if (!Set.of(Propagation.REQUIRED, Propagation.MANDATORY, Propagation.SUPPORTS)
                .contains(propagation)) {
            throw defeated(
                    "propagation " + propagation + " would keep the listener's writes apart from", "Use REQUIRED");
        }
        if (attribute.isReadOnly()) {
            throw defeated("a read-only transaction cannot write", "Remove readOnly");
        }
        if (target(manager) instanceof JpaTransactionManager jpa
                && jpa.getJpaDialect().getClass() == DefaultJpaDialect.class) {
            throw defeated(
                    "a JpaTransactionManager without a JpaDialect gives no JDBC connection for",
                    "Give it a HibernateJpaDialect");
        }
    }

    private static RowcastException defeated(String cause, String remedy) {
        return Declaration.invalid(
                "@Transactional: " + cause + " its acknowledgement, so it would not run exactly once. " + remedy
                        + ", or move the transaction to a method of another bean and accept at least once");
    }

    private @Nullable ListenerTransaction atLeastOnce(String reason) {
        LOG.warn("Subscription '" + declaration.id() + "' (" + declaration.origin()
                + ") is @Transactional, but is delivered at least once rather than exactly once: " + reason);
        return null;
    }

    /** The outermost, where one proxy wraps another. */
    private @Nullable Advice advice() {
        for (Object proxy = bean; proxy instanceof Advised advised; proxy = AopProxyUtils.getSingletonTarget(proxy)) {
            for (Advisor advisor : advised.getAdvisors()) {
                if (advisor.getAdvice() instanceof TransactionInterceptor interceptor && applies(advisor)) {
                    TransactionAttribute attribute = attribute(interceptor.getTransactionAttributeSource());
                    if (attribute != null) {
                        return new Advice(interceptor, attribute);
                    }
                }
            }
        }
        return null;
    }

    private boolean applies(Advisor advisor) {
        return !(advisor instanceof PointcutAdvisor selective)
                || selective.getPointcut().getMethodMatcher().matches(method, declaration.beanClass());
    }

    private @Nullable TransactionAttribute attribute(@Nullable TransactionAttributeSource source) {
        return source == null ? null : source.getTransactionAttribute(method, declaration.beanClass());
    }

    private TransactionManager manager(Advice advice) {
        try {
            return new ManagerChoice(advice.interceptor(), beans).choose(advice.attribute(), declaration.beanClass());
        } catch (BeansException e) {
            throw new RowcastException(
                    Declaration.INVALID_DECLARATION,
                    "@Transactional does not name one transaction manager: " + e.getMessage(),
                    e);
        }
    }

    private static @Nullable DataSource dataSourceOf(TransactionManager manager) {
        Object target = target(manager);
        if (target instanceof JpaTransactionManager jpa) {
            return jpa.getDataSource();
        }
        return target instanceof DataSourceTransactionManager jdbc ? jdbc.getDataSource() : null;
    }

    private static Object behindProxies(DataSource dataSource) {
        DataSource wrapped = dataSource instanceof TransactionAwareDataSourceProxy
                        || dataSource instanceof LazyConnectionDataSourceProxy
                ? ((DelegatingDataSource) dataSource).getTargetDataSource()
                : null;
        return wrapped == null ? target(dataSource) : behindProxies(wrapped);
    }

    private static Object target(Object candidate) {
        Object target = AopProxyUtils.getSingletonTarget(candidate);
        return target == null ? candidate : target(target);
    }

    private record Advice(TransactionInterceptor interceptor, TransactionAttribute attribute) {}

    /** Reaches the rules by which Spring itself chooses a manager. */
    private static final class ManagerChoice extends TransactionAspectSupport {

        ManagerChoice(TransactionInterceptor interceptor, BeanFactory beans) {
            setTransactionManager(interceptor.getTransactionManager());
            setBeanFactory(beans);
        }

        TransactionManager choose(TransactionAttribute attribute, Class<?> beanClass) {
            return Objects.requireNonNull(determineTransactionManager(attribute, beanClass));
        }
    }
}

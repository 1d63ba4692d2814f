package io.rowcast.spring.internal.source.debezium;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.util.Set;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;

/**
 * Keeps Debezium from loading the tables when it starts. It would parse each column's default by its real type, warn
 * about many and fail on some, only to replace all of that when the stream describes the table.
 */
final class HiddenTables {

    private static final Set<String> LISTINGS = Set.of("getTables", "getColumns");
    private static final int TABLE_PATTERN_ARGUMENT = 2;

    /** A LIKE pattern that is longer than any name. */
    private static final String NO_TABLE = "_".repeat(256);

    private HiddenTables() {}

    /** The same connection, except that its metadata lists no table. */
    static Connection on(Connection connection) {
        return proxy(Connection.class, connection, call -> {
            Object result = call.proceed();
            return result instanceof DatabaseMetaData metaData ? withoutTables(metaData) : result;
        });
    }

    private static DatabaseMetaData withoutTables(DatabaseMetaData metaData) {
        return proxy(DatabaseMetaData.class, metaData, call -> {
            if (LISTINGS.contains(call.getMethod().getName())) {
                call.getArguments()[TABLE_PATTERN_ARGUMENT] = NO_TABLE;
            }
            return call.proceed();
        });
    }

    private static <T> T proxy(Class<T> type, T target, MethodInterceptor interceptor) {
        ProxyFactory factory = new ProxyFactory(type, interceptor);
        factory.setTarget(target);
        return type.cast(factory.getProxy(HiddenTables.class.getClassLoader()));
    }
}

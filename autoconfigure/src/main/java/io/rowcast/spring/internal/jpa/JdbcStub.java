package io.rowcast.spring.internal.jpa;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Array;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import org.jspecify.annotations.Nullable;

/** The few methods of a JDBC interface that Hibernate calls. */
@FunctionalInterface
interface JdbcStub {

    @Nullable
    Object answer(String method, @Nullable Object[] arguments) throws SQLException;

    static <T> T of(Class<T> type, JdbcStub stub) {
        return type.cast(Proxy.newProxyInstance(
                JdbcStub.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    Object[] given = arguments == null ? new Object[0] : arguments;
                    return method.getDeclaringClass() == Object.class
                            ? identity(proxy, method, given)
                            : stub.answer(method.getName(), given);
                }));
    }

    static Array array(Object[] elements) {
        return of(Array.class, (method, arguments) -> switch (method) {
            case "getArray" -> elements;
            case "free" -> null;
            default -> throw unsupported(method);
        });
    }

    static SQLException unsupported(String method) {
        return new SQLFeatureNotSupportedException("Rowcast has no database behind JDBC method " + method);
    }

    @SuppressWarnings("ReferenceEquality")
    private static Object identity(Object proxy, Method method, Object[] arguments) {
        return switch (method.getName()) {
            case "equals" -> proxy == arguments[0];
            case "hashCode" -> System.identityHashCode(proxy);
            default -> "Rowcast's stand-in for the JDBC driver";
        };
    }
}

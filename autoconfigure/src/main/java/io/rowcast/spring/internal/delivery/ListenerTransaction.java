package io.rowcast.spring.internal.delivery;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.interceptor.DelegatingTransactionAttribute;
import org.springframework.transaction.interceptor.NoRollbackRuleAttribute;
import org.springframework.transaction.interceptor.RuleBasedTransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The transaction of a {@code @Transactional} listener. Rowcast opens it, and the listener's own advice joins it. */
public final class ListenerTransaction {

    private final PlatformTransactionManager manager;
    private final DataSource dataSource;
    private final TransactionAttribute attribute;
    private final TransactionDefinition definition;

    /** @param dataSource the one under which the manager exposes its connection */
    public ListenerTransaction(
            PlatformTransactionManager manager, DataSource dataSource, TransactionAttribute attribute, String name) {
        this.manager = manager;
        this.dataSource = dataSource;
        this.attribute = attribute;
        this.definition = new Opening(attribute, name);
    }

    /**
     * Commits the acknowledgement and the call together. Whatever either throws rolls both back. If the commit itself throws,
     * only the database knows the outcome.
     */
    public void run(Acknowledgement acknowledgement, BatchDelivery.Call call) throws Throwable {
        TransactionStatus status = manager.getTransaction(definition);
        try {
            Connection connection = connection();
            acknowledgement.write(connection);
            call.make();
            if (!status.isRollbackOnly()) {
                requireAlive(connection);
            }
        } catch (Throwable thrown) {
            rollBack(status, thrown);
            throw thrown;
        }
        manager.commit(status);
    }

    /** Whether the listener names it under {@code noRollbackFor}. Being a checked exception is not enough. */
    public boolean commitsDespite(Throwable thrown) {
        return !attribute.rollbackOn(thrown)
                && attribute instanceof RuleBasedTransactionAttribute rules
                && rules.getRollbackRules().stream()
                        .anyMatch(rule -> rule instanceof NoRollbackRuleAttribute && rule.getDepth(thrown) >= 0);
    }

    private Connection connection() throws SQLException {
        if (TransactionSynchronizationManager.getResource(dataSource) instanceof ConnectionHolder holder
                && !holder.getConnection().getAutoCommit()) {
            return holder.getConnection();
        }
        throw new IllegalTransactionStateException("The transaction manager has no JDBC transaction open");
    }

    /** After an SQL error that the listener caught, PostgreSQL answers a commit with a silent rollback. */
    private static void requireAlive(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("select 1");
        }
    }

    private void rollBack(TransactionStatus status, Throwable cause) {
        try {
            manager.rollback(status);
        } catch (RuntimeException e) {
            cause.addSuppressed(e);
        }
    }

    /** Records in the open transaction that the call has been made. */
    @FunctionalInterface
    public interface Acknowledgement {

        void write(Connection connection) throws SQLException;
    }

    /** Begins a transaction also for a listener that only joins one. */
    private static final class Opening extends DelegatingTransactionAttribute {

        private static final long serialVersionUID = 1L;

        private final String name;

        Opening(TransactionAttribute attribute, String name) {
            super(attribute);
            this.name = name;
        }

        @Override
        public int getPropagationBehavior() {
            return PROPAGATION_REQUIRES_NEW;
        }

        @Override
        public String getName() {
            return name;
        }
    }
}

package io.rowcast.spring.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.Login;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.setup.SlotReader;
import io.rowcast.spring.internal.source.LeaseLock;
import io.rowcast.spring.internal.source.SourceKind;
import io.rowcast.spring.internal.source.binlog.BinlogKind;
import io.rowcast.spring.internal.source.debezium.binlog.BinlogEngine;
import io.rowcast.spring.internal.source.driver.DriverStream;
import io.rowcast.spring.internal.source.slot.PostgresKind;
import io.rowcast.spring.internal.source.slot.SlotSource;
import io.rowcast.spring.listeners.BinlogSite;
import io.rowcast.throwaway.mysql.Product;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LeaseTest {

    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final SetupSettings SETUP = new SetupSettings(false, PATIENCE, PATIENCE, SlotReader.PGOUTPUT);

    @Test
    void passesFromHolderToHolderOnPostgres() throws SQLException {
        try (TestDatabase database = new TestDatabase()) {
            passes(
                    new PostgresKind(SlotSource.reading(DriverStream::pgoutput)),
                    new Login(database.url(), database.url(), Properties::new));
        }
    }

    @Test
    void passesBetweenLoginsThatSwitchToAnotherRole() throws SQLException {
        try (TestDatabase database = new TestDatabase()) {
            String user = database.name() + "_login";
            String owner = database.name() + "_owner";
            database.execute(
                    "create role " + owner,
                    "create role " + user + " login in role " + owner,
                    "alter role " + user + " set role = " + owner);
            String url = database.urlWithoutUser() + "?user=" + user;
            passes(new PostgresKind(SlotSource.reading(DriverStream::pgoutput)), new Login(url, url, Properties::new));
        }
    }

    @ParameterizedTest
    @EnumSource
    void passesFromHolderToHolderWhileAStatementHasAFourByteCharacter(Product product) throws SQLException {
        String url = BinlogSite.newDatabase(product);
        Properties user = new Properties();
        user.setProperty("user", "sa");
        SourceKind kind = new BinlogKind("MySQL", BinlogEngine::new);
        Login login = new Login(url, url, () -> (Properties) user.clone());
        String waiting = "do get_lock(database(), 600), '\uD83D\uDE00'";
        try (Connection blocked = DriverManager.getConnection(url, user);
                Connection blocking = DriverManager.getConnection(url, user)) {
            TestDatabase.run(blocking, waiting);
            FutureTask<Boolean> statement =
                    new FutureTask<>(() -> blocked.createStatement().execute(waiting));
            new Thread(statement).start();
            passes(kind, login);
            assertThat(statement.isDone()).isFalse();
            TestDatabase.run(blocking, "do release_lock(database())");
            await(statement::isDone);
        }
    }

    private static void passes(SourceKind kind, Login login) throws SQLException {
        LeaseLock hung = kind.leaseLock(login, "shop");
        Connections ofHung = connections(kind, new Login(login.url(), login.url(), login.properties(), hung::admit));
        LeaseLock.Session silent = hung.connect(PATIENCE);
        assertThat(silent.tryTake()).isTrue();
        assertThat(silent.isFollowed()).isFalse();
        try (Connection admitted = ofHung.open();
                Connection stranger = connections(kind, login).open();
                Lease ofOtherSource = new Lease(kind.leaseLock(login, "depot"), PATIENCE, () -> {});
                Lease third = new Lease(kind.leaseLock(login, "shop"), PATIENCE, () -> {})) {
            ofOtherSource.open();
            assertThat(ofOtherSource.term()).isPositive();
            try (Lease second = new Lease(kind.leaseLock(login, "shop"), Duration.ofSeconds(1), () -> {})) {
                second.open();
                await(() -> second.term() > 0);

                await(() -> !admitted.isValid(10));
                assertThatThrownBy(ofHung::open).hasMessage("another instance holds the lease");
                assertThatThrownBy(silent::isFollowed).isInstanceOf(SQLException.class);
                assertThat(stranger.isValid(60)).isTrue();
                connections(kind, second.fenced(login)).open().close();
                await(() -> !second.hasCompany());

                third.open();
                assertThat(third.term()).isZero();
                await(() -> second.hasCompany()
                        && third.standing().holder().equals(second.standing().holder()));
            }
            await(() -> third.term() > 0 && !third.hasCompany());
            assertThat(third.standing().isHolder()).isTrue();
            assertThat(ofOtherSource.hasCompany()).isFalse();
        }
    }

    private static Connections connections(SourceKind kind, Login login) {
        return kind.newGuestSetup(login, "shop", SETUP).connections();
    }

    private static void await(Callable<Boolean> condition) {
        Awaitility.await().pollInSameThread().atMost(PATIENCE).until(condition);
    }
}

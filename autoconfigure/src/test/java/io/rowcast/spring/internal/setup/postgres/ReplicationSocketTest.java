package io.rowcast.spring.internal.setup.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.rowcast.spring.internal.capture.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class ReplicationSocketTest {

    @Test
    void theDriverUsesItUnlessTheApplicationNamesAFactory() throws SQLException {
        try (TestDatabase database = new TestDatabase()) {
            List<ReplicationSocket> told = new ArrayList<>();
            DirectConnections usual = new DirectConnections(database.url(), Properties::new);
            try (Connection connection = usual.openForReplication(told::add)) {
                assertThat(told).last().matches(socket -> socket.isConnected() && !socket.isClosed());
            }

            told.clear();
            String own = "&socketFactory=" + ReplicationSockets.class.getName() + "&socketFactoryArg=own";
            DirectConnections given = new DirectConnections(database.url() + own, Properties::new);
            try (Connection connection = given.openForReplication(told::add)) {
                assertThat(connection.getMetaData().getURL()).containsOnlyOnce("socketFactory=");
                assertThat(told).isEmpty();
            }
        }
    }

    @Test
    void aWaitTakesNoByteAndLeavesTheTimeOut() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ReplicationSocket socket = new ReplicationSocket()) {
            socket.connect(server.getLocalSocketAddress());
            socket.setSoTimeout(60_000);
            try (Socket peer = server.accept()) {
                for (byte round = 0; round < 3; round++) {
                    socket.awaitData(Duration.ofMillis(1));
                    peer.getOutputStream().write(new byte[] {round, 7});
                    socket.awaitData(Duration.ofMinutes(1));
                    socket.awaitData(Duration.ofMinutes(1));
                    assertThat(socket.getInputStream().readNBytes(2)).containsExactly(round, 7);
                }
                // Enough short waits in a row for a flood, which the closing then ends.
                for (byte round = 0; round < 100; round++) {
                    peer.getOutputStream().write(round);
                    socket.awaitData(Duration.ofMinutes(1));
                    assertThat(socket.getInputStream().available()).isOne();
                    assertThat(socket.getInputStream().read()).isEqualTo(round);
                }
            }
            assertThat(socket.getSoTimeout()).isEqualTo(60_000);
            assertThatIOException().isThrownBy(() -> socket.awaitData(Duration.ofMinutes(1)));
        }
    }
}

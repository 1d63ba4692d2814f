package io.rowcast.throwaway.common;

import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ReservedPortTest {

    @Test
    @EnabledOnOs(OS.LINUX)
    void portOutlastsItsServerAndRefusesConnectionsMeanwhile() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ReservedPort port = new ReservedPort();
                Socket other = new Socket()) {
            new ServerSocket(port.number(), 1, loopback).close();

            assertThrows(BindException.class, () -> other.bind(new InetSocketAddress(loopback, port.number())));
            assertThrows(ConnectException.class, () -> new Socket(loopback, port.number()).close());
        }
    }
}

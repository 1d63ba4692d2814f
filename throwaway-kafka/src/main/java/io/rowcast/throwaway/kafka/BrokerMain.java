package io.rowcast.throwaway.kafka;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/** The broker's process. It ends with its standard input, so it never outlives the tests. */
final class BrokerMain {

    private static final String CLUSTER_ID = "cm93Y2FzdC10aHJvd2F3YQ";

    private BrokerMain() {}

    /** Takes the path of the broker's settings. Its classes are Scala's, and only on the class path at run time. */
    public static void main(String[] arguments) throws ReflectiveOperationException {
        Thread watcher = new Thread(BrokerMain::haltWithParent, "parent-watcher");
        watcher.setDaemon(true);
        watcher.start();
        String[] format = {"format", "--ignore-formatted", "--cluster-id", CLUSTER_ID, "--config", arguments[0]};
        Class.forName("kafka.tools.StorageTool")
                .getMethod("execute", String[].class, PrintStream.class)
                .invoke(null, format, System.out);
        Class.forName("kafka.Kafka").getMethod("main", String[].class).invoke(null, (Object) arguments);
    }

    private static void haltWithParent() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            System.err.println("Lost the parent process: " + e);
        }
        Runtime.getRuntime().halt(0);
    }
}

package io.rowcast.spring.internal.source.debezium.binlog;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.source.binlog.Address;
import io.rowcast.spring.internal.source.binlog.Beats;
import io.rowcast.spring.internal.source.binlog.BinlogStream.Target;
import io.rowcast.spring.internal.source.debezium.NamePatterns;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Debezium's configuration. */
final class BinlogProperties {

    private static final Map<String, String> FIXED = Map.ofEntries(
            Map.entry("offset.storage", GivenOffset.class.getName()),
            Map.entry("schema.history.internal", GivenSchema.class.getName()),
            Map.entry("queue.provider.type", HandOver.NAME),
            Map.entry("converters", "exact"),
            Map.entry("exact.type", ExactValues.class.getName()),
            Map.entry("snapshot.mode", "custom"),
            Map.entry("snapshot.mode.custom.name", NoSnapshot.NAME),
            // Either would go on in the middle of a transaction.
            Map.entry("errors.max.retries", "0"),
            Map.entry("connect.keep.alive", "false"),
            // The server would give up on a stream that listeners hold up for a minute.
            Map.entry("binlog.net.write.timeout", "86400"),
            Map.entry("provide.transaction.metadata", "true"),
            Map.entry("include.schema.changes", "true"),
            Map.entry("schema.history.internal.store.only.captured.databases.ddl", "true"),
            // Such as a routine's. A watched table that it fails to follow fails with its next row.
            Map.entry("schema.history.internal.skip.unparseable.ddl", "true"),
            Map.entry("skipped.operations", "none"),
            Map.entry("tombstones.on.delete", "false"),
            Map.entry("table.ignore.builtin", "false"),
            // In any other mode a zero date is NULL.
            Map.entry("time.precision.mode", "structured"),
            Map.entry("enable.time.adjuster", "false"),
            Map.entry("bigint.unsigned.handling.mode", "precise"),
            Map.entry("event.converting.failure.handling.mode", "fail"),
            Map.entry("extended.headers.enabled", "false"),
            Map.entry("statistics.metrics.enabled", "false"),
            Map.entry("poll.interval.ms", "250"),
            Map.entry("record.processing.threads", "1"));

    private BinlogProperties() {}

    static String connector(Target target) {
        return "io.debezium.connector." + (target.mariaDb() ? "mariadb.MariaDbConnector" : "mysql.MySqlConnector");
    }

    /** The trust store, if there is one, is {@link TrustStore}'s. */
    static Properties of(String runId, Target target, @Nullable Path trustStore) {
        Properties properties = new Properties();
        properties.putAll(FIXED);
        properties.setProperty("name", target.name());
        properties.setProperty("topic.prefix", target.name());
        properties.setProperty("custom.metric.tags", "run=" + runId);
        properties.setProperty(
                "connector.class", (target.mariaDb() ? OwnMariaDbConnector.class : OwnMySqlConnector.class).getName());
        properties.setProperty(BinlogEngine.RUN_ID, runId);
        properties.setProperty(GivenSchema.RUN_ID, runId);
        // The server ends the stream of another reader with the same number.
        properties.setProperty(
                "database.server.id", Integer.toString(new SecureRandom().nextInt(1 << 30, Integer.MAX_VALUE)));
        properties.setProperty("database.include.list", NamePatterns.exactly(target.database()));
        properties.setProperty(
                "table.include.list",
                Stream.concat(target.tables().stream().map(Table::name), Stream.of(Beats.TABLE))
                        .map(table -> NamePatterns.exactly(target.database() + "." + table))
                        .collect(Collectors.joining(",")));
        properties.setProperty(
                target.mariaDb() ? "driver.timezone" : "driver.connectionTimeZone",
                target.mariaDb() ? "disable" : "UTC");
        // On MySQL it would start after the purged transactions, wherever the offset is. On MariaDB only a GTID begins
        // one.
        properties.setProperty("gtid.ignore.on.recovery", Boolean.toString(!target.mariaDb()));
        logIn(properties, target.address(), target.mariaDb());
        if (trustStore != null) {
            properties.setProperty("database.ssl.truststore", trustStore.toString());
            properties.setProperty("database.ssl.truststore.password", TrustStore.PASSWORD);
        }
        return properties;
    }

    private static void logIn(Properties properties, Address address, boolean mariaDb) {
        properties.setProperty("database.hostname", address.host());
        properties.setProperty("database.port", Integer.toString(address.port()));
        properties.setProperty("database.user", address.setting("user"));
        properties.setProperty("database.password", address.setting("password"));
        properties.setProperty(
                "database.ssl.mode",
                switch (address.tls()) {
                    case NONE -> mariaDb ? "disable" : "disabled";
                    case IF_OFFERED -> mariaDb ? "disable" : "preferred";
                    case REQUIRED -> mariaDb ? "trust" : "required";
                    case VERIFY_ISSUER -> mariaDb ? "verify-ca" : "verify_ca";
                    case VERIFY_HOST -> mariaDb ? "verify-full" : "verify_identity";
                });
        Map.of(
                        "allowPublicKeyRetrieval", "driver.allowPublicKeyRetrieval",
                        "trustCertificateKeyStoreUrl", "database.ssl.truststore",
                        "trustCertificateKeyStorePassword", "database.ssl.truststore.password",
                        "clientCertificateKeyStoreUrl", "database.ssl.keystore",
                        "clientCertificateKeyStorePassword", "database.ssl.keystore.password",
                        "trustStore", "database.ssl.truststore",
                        "trustStorePassword", "database.ssl.truststore.password",
                        "keyStore", "database.ssl.keystore",
                        "keyStorePassword", "database.ssl.keystore.password")
                .forEach((ofDriver, ofDebezium) -> {
                    String value = address.setting(ofDriver);
                    if (!value.isEmpty()) {
                        properties.setProperty(
                                ofDebezium, ofDebezium.endsWith("store") ? value.replaceFirst("^file:", "") : value);
                    }
                });
    }
}

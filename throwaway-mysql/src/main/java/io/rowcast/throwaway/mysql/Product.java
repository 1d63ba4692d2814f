package io.rowcast.throwaway.mysql;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** The two servers, and where their programs are. */
public enum Product {
    /** conda-forge's {@code mysql-server} and {@code mysql-client}, in {@code ROWCAST_MYSQL_HOME}. */
    MYSQL("mysql", "ROWCAST_MYSQL_HOME", "/opt/rowcast/mysql"),

    /** Debian's {@code mariadb-server}, or another under {@code ROWCAST_MARIADB_HOME}. */
    MARIADB("mariadb", "ROWCAST_MARIADB_HOME", "/usr");

    private final String scheme;
    private final String variable;
    private final String usualHome;

    Product(String scheme, String variable, String usualHome) {
        this.scheme = scheme;
        this.variable = variable;
        this.usualHome = usualHome;
    }

    /** Whether tests should use it: it is installed, or {@code CI=true} says that it must be. */
    public boolean isExpected() {
        return Files.isExecutable(server()) || "true".equals(System.getenv("CI"));
    }

    /** Of its own driver's URLs. */
    String scheme() {
        return scheme;
    }

    Path server() {
        Path system = home().resolve("sbin/" + scheme + "d");
        return Files.exists(system) ? system : home().resolve("bin/" + scheme + "d");
    }

    Path dump() {
        return home().resolve(this == MYSQL ? "bin/mysqldump" : "bin/mariadb-dump");
    }

    /** The command that makes a data folder, before the options that it shares with the server. */
    List<String> initialiser() {
        return this == MYSQL
                ? List.of(server().toString(), "--no-defaults", "--initialize-insecure")
                : List.of(
                        home().resolve("bin/mariadb-install-db").toString(),
                        "--no-defaults",
                        "--auth-root-authentication-method=normal",
                        "--skip-test-db");
    }

    /** Those that keep it small and quick. */
    List<String> storageOptions() {
        return this == MYSQL
                ? List.of(
                        "--loose-innodb-redo-log-capacity=16M",
                        "--innodb-doublewrite=OFF",
                        "--innodb-flush-method=nosync")
                : List.of("--innodb-log-file-size=16M", "--innodb-doublewrite=0", "--debug-no-sync");
    }

    /** Builds differ in their character set. These are MySQL's own default, and the one that Debian gives MariaDB. */
    List<String> serverOptions() {
        return this == MYSQL
                ? List.of(
                        "--character-set-server=utf8mb4",
                        "--collation-server=utf8mb4_0900_ai_ci",
                        "--mysqlx=OFF",
                        "--gtid-mode=ON",
                        "--enforce-gtid-consistency=ON")
                : List.of("--character-set-server=utf8mb4", "--collation-server=utf8mb4_general_ci");
    }

    private Path home() {
        return Path.of(Objects.requireNonNullElse(System.getenv(variable), usualHome));
    }
}

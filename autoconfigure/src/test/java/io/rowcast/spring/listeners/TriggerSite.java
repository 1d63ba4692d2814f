package io.rowcast.spring.listeners;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** A database that is captured by triggers. */
public final class TriggerSite extends DatabaseSite {

    private final Product product;

    public TriggerSite(Product product, Path folder, String... schema) throws SQLException {
        super(product.url(folder), schema);
        this.product = product;
    }

    @Override
    public String begin() {
        return product == Product.H2 ? "begin" : "begin immediate";
    }

    /** One of the source's own tables, for SQL. */
    String own(String role) {
        return (product == Product.H2 ? "\"rowcast\"." : "") + "\"rowcast_application_main_" + role + "\"";
    }

    List<String> triggers() {
        return jdbc().queryForList(
                        product == Product.H2
                                ? "select distinct trigger_name from information_schema.triggers"
                                : "select name from sqlite_master where type = 'trigger'",
                        String.class);
    }

    @Override
    public void close() {
        stop();
        if (product == Product.H2) {
            execute("shutdown");
        }
        super.close();
    }

    public enum Product {
        H2("jdbc:h2:file:%s;DB_CLOSE_ON_EXIT=FALSE"),
        SQLITE("jdbc:sqlite:%s.db?transaction_mode=IMMEDIATE&foreign_keys=on&busy_timeout=60000&synchronous=normal");

        private final String pattern;

        Product(String pattern) {
            this.pattern = pattern;
        }

        public String url(Path folder) {
            return pattern.formatted(folder.resolve("shop"));
        }
    }
}

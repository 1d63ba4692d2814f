package io.rowcast.spring.listeners;

import io.rowcast.Caller;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A role for callers, and what the database itself shows them. */
final class Tenants {

    static final String OWN = "tenant = current_setting('app.tenant', true)";

    /** Roles belong to the server, which tests share. */
    final String role;

    private final TestDatabase database;

    Tenants(TestDatabase database) {
        this.database = database;
        this.role = database.name() + "_user";
        database.execute("create role " + role);
    }

    Caller caller(String tenant) {
        return Caller.of(role).with("app.tenant", tenant);
    }

    /** Makes a table of letters that the role may read. Without a policy it has no row security. */
    void createLetters(String table, String policy) {
        database.execute("create table " + table + " (id int primary key, tenant text, body text); grant select on "
                + table + " to " + role);
        if (!policy.isEmpty()) {
            database.execute("alter table " + table + " enable row level security; create policy own on " + table + " "
                    + policy);
        }
    }

    /** As {@link Mirror#texts}, on a new connection. */
    List<String> answer(Caller caller, String sql) {
        try (Connection connection = database.begin("set local role " + caller.role());
                PreparedStatement set = connection.prepareStatement("select set_config(?, ?, true)");
                PreparedStatement query = connection.prepareStatement(sql)) {
            for (Map.Entry<String, String> setting : caller.settings().entrySet()) {
                set.setString(1, setting.getKey());
                set.setString(2, setting.getValue());
                set.execute();
            }
            ResultSet rows = query.executeQuery();
            List<String> texts = new ArrayList<>();
            while (rows.next()) {
                StringJoiner cells = new StringJoiner(" ");
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    cells.add(rows.getString(i));
                }
                texts.add(cells.toString());
            }
            return texts;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}

package io.rowcast.manual.shop;

import io.rowcast.Caller;
import io.rowcast.spring.CallerResolver;
import io.rowcast.spring.ReadRule;
import jakarta.persistence.criteria.Root;
import jakarta.persistence.criteria.Subquery;
import java.io.IOException;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementServerProperties;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;

@SpringBootApplication
@EnableConfigurationProperties(ManagementServerProperties.class) // Boot binds it only for a port of its own.
class ShopApplication {

    /** A bean, so that it is closed after all that uses it. */
    @Bean
    ShopDatabase database() throws IOException {
        return new ShopDatabase();
    }

    @Bean
    SecurityFilterChain login(HttpSecurity http) {
        return http.httpBasic(Customizer.withDefaults())
                .csrf(csrf -> csrf.disable())
                .build();
    }

    @Bean
    CallerResolver callers() {
        return request -> Caller.of(request.isUserInRole("ADMIN") ? "app_admin" : "app_user")
                .with("app.user_id", request.getUserPrincipal().getName());
    }

    @Bean
    ReadRule<Task> visibleTasks() {
        return ReadRule.of(Task.class, caller -> (task, query, cb) -> {
            String user = caller.settings().get("app.user_id");
            Subquery<Long> projects = query.subquery(Long.class);
            Root<Member> member = projects.from(Member.class);
            projects.select(member.get("projectId")).where(cb.equal(member.get("name"), user));
            return cb.or(
                    cb.equal(task.get("owner"), user), task.get("projectId").in(projects));
        });
    }
}

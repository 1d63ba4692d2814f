package com.example.shop;

import io.rowcast.Caller;
import io.rowcast.spring.CallerResolver;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.stereotype.Component;

/** Gives each user the role and the setting that {@code policies.sql} goes by. No query of the shop names a user. */
@Component
class ShopCallers implements CallerResolver {

    static final Caller STAFF = Caller.of("shop_staff");

    @Override
    public Caller resolve(HttpServletRequest request) {
        String user = request.getUserPrincipal().getName();
        return user.equals(PretendLogin.STAFF)
                ? STAFF
                : Caller.of("shop_customer").with("shop.customer", user);
    }
}

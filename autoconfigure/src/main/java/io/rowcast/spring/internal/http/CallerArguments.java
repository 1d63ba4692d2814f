package io.rowcast.spring.internal.http;

import io.rowcast.Caller;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Gives a handler the request's {@link Caller}. It takes an {@code Optional} of one too, which Spring would otherwise fill from
 * the request's parameters.
 */
public final class CallerArguments implements HandlerMethodArgumentResolver, WebMvcConfigurer {

    private final Requesters requesters;

    public CallerArguments(Requesters requesters) {
        this.requesters = requesters;
    }

    @Override
    public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
        resolvers.add(this);
    }

    @Override
    public void extendHandlerExceptionResolvers(List<HandlerExceptionResolver> resolvers) {
        resolvers.add(0, (request, response, handler, failure) -> answer(failure, request, response));
    }

    @Override
    public boolean supportsParameter(MethodParameter parameter) {
        return parameter.nestedIfOptional().getNestedParameterType() == Caller.class;
    }

    @Override
    public Object resolveArgument(
            MethodParameter parameter,
            @Nullable ModelAndViewContainer view,
            NativeWebRequest web,
            @Nullable WebDataBinderFactory binders) {
        Caller caller = requesters
                .of(Objects.requireNonNull(web.getNativeRequest(HttpServletRequest.class)))
                .caller();
        return parameter.getParameterType() == Optional.class
                ? Optional.of(caller).filter(known -> !known.equals(Requester.NOBODY))
                : caller;
    }

    private static @Nullable ModelAndView answer(
            Exception failure, HttpServletRequest request, HttpServletResponse response) {
        if (!(failure instanceof Problem problem)) {
            return null;
        }
        try {
            problem.send(request, response);
            return new ModelAndView();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

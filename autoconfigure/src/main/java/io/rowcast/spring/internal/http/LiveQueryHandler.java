package io.rowcast.spring.internal.http;

import io.rowcast.RowcastException;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.internal.definition.Definition;
import io.rowcast.spring.internal.live.Feeds;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.AsyncHandlerMethodReturnValueHandler;
import org.springframework.web.method.support.HandlerMethodReturnValueHandler;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Answers with an event stream when a controller returns a {@link LiveQuery}. As an asynchronous handler it comes before
 * that of {@code @ResponseBody}.
 */
public final class LiveQueryHandler implements AsyncHandlerMethodReturnValueHandler, WebMvcConfigurer {

    private final Feeds feeds;
    private final EventStreams streams;
    private final Requesters requesters;

    public LiveQueryHandler(Feeds feeds, EventStreams streams, Requesters requesters) {
        this.requesters = requesters;
        this.feeds = feeds;
        this.streams = streams;
    }

    @Override
    public void addReturnValueHandlers(List<HandlerMethodReturnValueHandler> handlers) {
        handlers.add(this);
    }

    @Override
    public boolean isAsyncReturnValue(@Nullable Object value, MethodParameter type) {
        return value instanceof LiveQuery<?>;
    }

    @Override
    public boolean supportsReturnType(MethodParameter type) {
        return type.getParameterType() == LiveQuery.class;
    }

    @Override
    public void handleReturnValue(
            @Nullable Object value, MethodParameter type, ModelAndViewContainer view, NativeWebRequest web)
            throws IOException {
        view.setRequestHandled(true);
        if (!(value instanceof LiveQuery<?> query)) {
            return;
        }
        HttpServletRequest request = Objects.requireNonNull(web.getNativeRequest(HttpServletRequest.class));
        HttpServletResponse response = Objects.requireNonNull(web.getNativeResponse(HttpServletResponse.class));
        Object same = Arrays.asList(type.getExecutable(), request.getRequestURI(), request.getQueryString());
        try {
            if (Definition.of(query).durability() != null) {
                throw new RowcastException(
                        "INVALID_OPTION",
                        "a controller cannot return a durable LiveQuery, since its stream has no way to acknowledge."
                                + " Leave out durable(id), or POST to /rowcast/subscriptions",
                        null);
            }
            streams.follow(
                    requesters.of(request), new Origin(same, null, 0), () -> feeds.open(query), request, response);
        } catch (RowcastException refusal) {
            Problem.of(refusal).send(request, response);
        } catch (Problem problem) {
            problem.send(request, response);
        }
    }
}

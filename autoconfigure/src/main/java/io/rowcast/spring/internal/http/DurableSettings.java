package io.rowcast.spring.internal.http;

/** The limits on clients' durable subscriptions, as the {@code rowcast.http.durable} properties describe them. */
public record DurableSettings(int maxTotal, int maxAnonymous, int maxRequestBytes) {}

package io.rowcast.internal.plan;

/** What a query computes, with its virtual tables resolved. */
public sealed interface QueryPlan permits SelectPlan, RetainPlan {}

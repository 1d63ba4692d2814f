package io.rowcast.internal.dialect;

/** How a database types its operators, functions and casts. */
public interface ExpressionRules {}

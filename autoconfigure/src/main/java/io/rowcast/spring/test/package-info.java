/**
 * For an application's own tests. {@link io.rowcast.spring.test.RowcastTester} follows subscriptions in a Spring test, and
 * {@link io.rowcast.spring.test.QueryTester} follows a query without a database. Needs Spring Test and AssertJ, which {@code
 * spring-boot-starter-test} brings.
 */
@NullMarked
package io.rowcast.spring.test;

import org.jspecify.annotations.NullMarked;

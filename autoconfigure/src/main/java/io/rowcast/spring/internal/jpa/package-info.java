/**
 * Lets Hibernate translate queries and read cells without a database. It talks to stand-ins for the JDBC driver, so that
 * every mapping means what it means in the application.
 */
@NullMarked
package io.rowcast.spring.internal.jpa;

import org.jspecify.annotations.NullMarked;

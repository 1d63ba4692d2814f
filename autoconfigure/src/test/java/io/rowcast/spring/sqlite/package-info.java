/** Entities that Hibernate's community dialect maps to SQLite. */
package io.rowcast.spring.sqlite;

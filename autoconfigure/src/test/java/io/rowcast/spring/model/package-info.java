/** Entities that use the mapping features which listeners must honour. */
@NullMarked
package io.rowcast.spring.model;

import org.jspecify.annotations.NullMarked;

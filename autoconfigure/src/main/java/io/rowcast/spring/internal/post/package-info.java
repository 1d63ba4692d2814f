/** Lets the instances that share a store see each other, ask each other and hear of each other's changes. */
@NullMarked
package io.rowcast.spring.internal.post;

import org.jspecify.annotations.NullMarked;

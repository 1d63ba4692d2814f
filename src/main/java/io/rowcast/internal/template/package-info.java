/**
 * Splits an expression into a template, which equivalent queries share, and the constants lifted out of it.
 *
 * <p>A template is an expression in canonical form whose every constant part is an anonymous parameter: a bind with
 * index 0. Parameters are numbered by their order in the tree, so those of a subtree are consecutive.
 */
@NullMarked
package io.rowcast.internal.template;

import org.jspecify.annotations.NullMarked;

/** Where transactions come from: the contract between a change source and what follows it. */
@NullMarked
package io.rowcast.spring.internal.source;

import org.jspecify.annotations.NullMarked;

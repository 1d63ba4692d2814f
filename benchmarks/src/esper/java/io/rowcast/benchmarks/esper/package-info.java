/** The baseline. Esper is GPL-2.0, so this folder is compiled only under the {@code esper} profile. */
@NullMarked
package io.rowcast.benchmarks.esper;

import org.jspecify.annotations.NullMarked;

/** What the throwaway servers have in common. */
@NullMarked
package io.rowcast.throwaway.common;

import org.jspecify.annotations.NullMarked;

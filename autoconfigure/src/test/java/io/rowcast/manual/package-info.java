/** Holds the README and the pages under docs/ to the product. Its subpackages run their examples. */
@NullMarked
package io.rowcast.manual;

import org.jspecify.annotations.NullMarked;

/** A small shop that reacts to its orders, whoever writes them. */
@NullMarked
package com.example.shop;

import org.jspecify.annotations.NullMarked;

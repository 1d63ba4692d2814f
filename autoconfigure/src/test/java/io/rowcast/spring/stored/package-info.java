/** Databases whose store a release has written, the program that writes one, and the test that goes on from each. */
package io.rowcast.spring.stored;

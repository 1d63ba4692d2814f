/** Sends the changes of durable subscriptions to Kafka topics. It needs Spring Kafka, which an application may lack. */
@NullMarked
package io.rowcast.spring.internal.kafka;

import org.jspecify.annotations.NullMarked;

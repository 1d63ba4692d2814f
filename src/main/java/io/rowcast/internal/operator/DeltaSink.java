package io.rowcast.internal.operator;

/** Takes an operator's output: the next operator, or the stage. */
@FunctionalInterface
public interface DeltaSink {
    void accept(Delta delta);
}

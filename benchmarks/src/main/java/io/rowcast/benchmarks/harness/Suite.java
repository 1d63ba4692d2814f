package io.rowcast.benchmarks.harness;

import org.openjdk.jmh.runner.RunnerException;

/** One benchmark and its baseline. It prints each result as soon as it has it. */
public interface Suite {

    void run(RunOptions options) throws RunnerException;
}

package io.rowcast.internal.retain;

import java.util.List;

/** A relation with its constants bound. Equal if they give the same rows. */
public sealed interface Flow permits ScanSpec, Flow.Derived {

    /** An operation on other flows. */
    record Derived(Operation operation, Form form, List<Flow> inputs) implements Flow {}
}

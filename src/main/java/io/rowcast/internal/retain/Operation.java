package io.rowcast.internal.retain;

import java.util.List;

/** What a node computes. Implementations are values, so that equal ones on the same inputs can be one node. */
public interface Operation {

    Node create(Form form, List<Node> inputs);
}

package io.rowcast;

import org.jspecify.annotations.Nullable;

/** A query, value or schema that Rowcast refuses. The message starts with the code and names the cause. */
public final class RowcastException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final String code;
    private final String detail;

    /** Its message is the code, a colon and the detail. */
    public RowcastException(String code, String detail, @Nullable Throwable cause) {
        super(code + ": " + detail, cause);
        this.code = code;
        this.detail = detail;
    }

    /** A stable name for the kind of problem, such as {@code UNKNOWN_COLUMN}. */
    public String code() {
        return code;
    }

    /** The message without its code. */
    public String detail() {
        return detail;
    }
}

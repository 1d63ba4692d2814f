package io.rowcast.cdc;

/** A number as it was written, so that no digit is lost. */
record JsonNumber(String text) {

    /** @param subject what it is, for an error */
    long whole(String subject) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw StreamParser.malformed(subject + " is not a whole number of 64 bits");
        }
    }
}

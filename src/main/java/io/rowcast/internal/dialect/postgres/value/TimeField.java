package io.rowcast.internal.dialect.postgres.value;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The units and fields that interval literals, {@code extract} and {@code date_trunc} name. */
public enum TimeField {
    MICROSECOND("us usec usecs usecond useconds microsecon"),
    MILLISECOND("ms msec msecs msecond mseconds millisecon"),
    SECOND("s sec secs second seconds"),
    MINUTE("m min mins minute minutes"),
    HOUR("h hr hrs hour hours"),
    DAY("d day days"),
    WEEK("w week weeks"),
    MONTH("mon mons month months"),
    QUARTER("qtr quarter"),
    YEAR("y yr yrs year years"),
    DECADE("dec decs decade decades"),
    CENTURY("c cent century centuries"),
    MILLENNIUM("mil mils millennia millennium"),
    EPOCH("epoch"),
    DOW("dow"),
    ISODOW("isodow"),
    DOY("doy"),
    ISOYEAR("isoyear"),
    JULIAN("j jd julian"),
    TIMEZONE("timezone"),
    TIMEZONE_HOUR("timezone_h"),
    TIMEZONE_MINUTE("timezone_m");

    /** The database looks no further into a word than this. */
    private static final int SIGNIFICANT_LETTERS = 10;

    private static final Map<String, TimeField> BY_SPELLING = Arrays.stream(values())
            .flatMap(field -> Arrays.stream(field.spellings.split(" ")).map(word -> Map.entry(word, field)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private final String spellings;

    TimeField(String spellings) {
        this.spellings = spellings;
    }

    public static Optional<TimeField> named(String word) {
        String start = word.substring(0, Math.min(word.length(), SIGNIFICANT_LETTERS));
        return Optional.ofNullable(BY_SPELLING.get(start.toLowerCase(Locale.ROOT)));
    }
}

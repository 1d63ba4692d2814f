package io.rowcast.spring.model;

import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.PostLoad;
import jakarta.persistence.Transient;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.hibernate.annotations.ColumnTransformer;
import org.hibernate.annotations.Formula;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.annotations.TimeZoneStorage;
import org.hibernate.annotations.TimeZoneStorageType;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.YesNoConverter;

/** Has every kind of basic and embedded attribute, and no association. */
@Entity
public class Sample {

    @Id
    public Long id;

    @Version
    public int version;

    public String title;
    public Character initial;
    public Boolean active;
    public Byte tiny;
    public Short small;
    public Integer amount;
    public Long big;
    public Float ratio;
    public Double weight;
    public BigDecimal price;
    public BigInteger huge;
    public UUID token;
    public byte[] bytes;

    @Column(name = "`Odd Name`")
    public String quoted;

    @Enumerated(EnumType.STRING)
    public Colour named;

    public Colour ordinal;

    @Enumerated(EnumType.STRING)
    @JdbcTypeCode(SqlTypes.NAMED_ENUM)
    public Colour nativeEnum;

    @Convert(converter = MoneyConverter.class)
    public Money cost;

    @Convert(converter = YesNoConverter.class)
    public Boolean approved;

    public LocalDate dueOn;
    public LocalTime opensAt;
    public LocalDateTime seenAt;
    public Instant placedAt;
    public OffsetDateTime offsetAt;
    public ZonedDateTime zonedAt;
    public OffsetTime offsetTime;
    public java.util.Date legacyAt;
    public Year vintage;
    public Duration lasts;

    @TimeZoneStorage(TimeZoneStorageType.COLUMN)
    public OffsetDateTime keptOffsetAt;

    @TimeZoneStorage(TimeZoneStorageType.NORMALIZE)
    public OffsetDateTime normalisedAt;

    @JdbcTypeCode(SqlTypes.INTERVAL_SECOND)
    @Column(scale = 6)
    public Duration pause;

    @Embedded
    public Address address;

    @JdbcTypeCode(SqlTypes.JSON)
    public Map<String, Object> extras;

    @Embedded
    @JdbcTypeCode(SqlTypes.JSON)
    public Size size;

    public List<String> tags;
    public int[] scores;
    public List<LocalDate> holidays;

    @Enumerated(EnumType.STRING)
    public Set<Colour> palette;

    @Formula("amount * 2")
    public Integer doubled;

    @ColumnTransformer(read = "millimetres / 10", write = "? * 10")
    @Column(name = "millimetres")
    public Integer centimetres;

    @Transient
    public boolean loaded;

    @PostLoad
    void markLoaded() {
        loaded = true;
    }

    /** Rows that differ in every attribute; the third has only its id. */
    public static List<Sample> examples() {
        Sample empty = new Sample();
        empty.id = 3L;
        return List.of(
                example(1, " Ab_c% ", Colour.RED, "2025-03-09T09:30:15.123456Z"),
                example(2, "zebra", Colour.GREEN, "2024-12-31T23:59:59Z"),
                empty,
                example(4, "", Colour.BLUE, "1969-07-20T20:17:40.5Z"));
    }

    private static Sample example(int n, String title, Colour colour, String moment) {
        Instant instant = Instant.parse(moment);
        Sample sample = new Sample();
        sample.id = (long) n;
        sample.title = title;
        sample.initial = (char) ('a' + n);
        sample.active = n == 1;
        sample.tiny = (byte) n;
        sample.small = (short) -n;
        sample.amount = 7 * n;
        sample.big = 9007199254740992L + n;
        sample.ratio = 0.1f * n;
        sample.weight = 2.5 * n;
        sample.price = new BigDecimal("19.95").multiply(BigDecimal.valueOf(n));
        sample.huge = BigInteger.TEN.pow(20 + n);
        sample.token = new UUID(n, n);
        sample.bytes = new byte[] {0, (byte) n, -1};
        sample.quoted = "q" + n;
        sample.named = colour;
        sample.ordinal = colour;
        sample.nativeEnum = colour;
        sample.cost = new Money(100L * n, "cents");
        sample.approved = n == 2;
        sample.seenAt = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        sample.dueOn = sample.seenAt.toLocalDate();
        sample.opensAt = sample.seenAt.toLocalTime().withNano(0);
        sample.placedAt = instant;
        sample.offsetAt = instant.atOffset(ZoneOffset.ofHours(n));
        sample.zonedAt = instant.atZone(ZoneId.of("Asia/Tokyo"));
        sample.offsetTime = sample.offsetAt.toOffsetTime().withNano(0);
        sample.legacyAt = java.util.Date.from(instant);
        sample.vintage = Year.of(2000 + n);
        sample.lasts = Duration.ofMinutes(45L * n);
        sample.keptOffsetAt = sample.offsetAt;
        sample.normalisedAt = sample.offsetAt;
        sample.pause = Duration.ofHours(13L * n).plusMillis(250);
        sample.address = new Address(n == 1 ? "Oslo" : "Rome", n == 4 ? null : new Position(n, -n));
        sample.extras = Map.of("gift", n == 1, "wrap", List.of("w" + n));
        sample.size = new Size(n, "cm");
        sample.tags = List.of("t" + n, "a,\"b\"");
        sample.scores = new int[] {n, 0};
        sample.holidays = List.of(sample.dueOn);
        sample.palette = Set.of(colour);
        sample.centimetres = 3 * n;
        return sample;
    }

    public enum Colour {
        RED,
        GREEN,
        BLUE
    }

    public record Money(long units, String unit) {}

    @Embeddable
    public record Address(String city, Position position) {}

    @Embeddable
    public record Position(Integer north, Integer east) {}

    @Embeddable
    public record Size(Integer width, String unit) {}

    public static class MoneyConverter implements AttributeConverter<Money, Long> {

        @Override
        public Long convertToDatabaseColumn(Money money) {
            return money == null ? null : money.units();
        }

        @Override
        public Money convertToEntityAttribute(Long cents) {
            return cents == null ? null : new Money(cents, "cents");
        }
    }
}

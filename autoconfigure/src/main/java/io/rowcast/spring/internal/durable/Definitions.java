package io.rowcast.spring.internal.durable;

import io.rowcast.Caller;
import io.rowcast.Change;
import io.rowcast.RowcastException;
import io.rowcast.engine.Query;
import io.rowcast.engine.StateSink;
import io.rowcast.engine.StoredFormat;
import io.rowcast.spring.internal.definition.Audience;
import io.rowcast.spring.internal.definition.Eviction;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.setup.Bytes;
import io.rowcast.spring.internal.store.Sha256;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stored form of a durable subscription: an entry of its state, beside the engine's. docs/stored-formats.md has the layout. */
public final class Definitions {

    private static final int TEXT_DIGEST_BYTES = 12;
    private static final int BINDS_DIGEST_BYTES = 18;
    private static final int INCARNATION_BYTES = 8;
    private static final int MOST_SHARED = 1000;
    private static final int MOST_EARLIER = 16;

    private final StoredFormat format;

    /** What many of those that are read have in common. Only the thread that loads uses it. */
    private final Map<Object, Object> shared = new HashMap<>();

    public Definitions(StoredFormat format) {
        this.format = format;
    }

    /**
     * Equal texts have names that start alike, so they load together.
     *
     * @throws RowcastException if a bind cannot be stored
     */
    public String stateOf(Terms terms) {
        byte[] rest = Entries.value(out -> {
            Bytes.writeBytes(out, format.write(terms.query()));
            write(out, terms.options().eviction());
            Caller caller = terms.options().caller();
            if (caller != null) {
                write(out, caller);
                out.writeLong(terms.rules());
            }
        });
        Base64.Encoder encoder = Base64.getUrlEncoder();
        return encoder.encodeToString(
                        Sha256.prefix(terms.query().sql().getBytes(StandardCharsets.UTF_8), TEXT_DIGEST_BYTES))
                + encoder.encodeToString(Sha256.prefix(rest, BINDS_DIGEST_BYTES));
    }

    /** Positive. Equal for terms that give a listener or a topic the same batches, under whatever rules. */
    public long fingerprint(Terms terms) {
        Options options = terms.options();
        Caller caller = options.caller();
        Options plain = options.on(options.kinds().stream().distinct().sorted().toList())
                .with(caller == null ? Audience.UNSTATED : Audience.of(caller));
        byte[] written = toBytes(new Terms(terms.query(), plain, Terms.Owner.APPLICATION, terms.topic(), 0));
        return ByteBuffer.wrap(Sha256.prefix(written, Long.BYTES)).getLong() >>> 1 | 1;
    }

    /** Notes the terms that it has now among its earlier ones, unless the next are alike. */
    void supersede(Member member, Terms next) {
        long now = fingerprint(member.terms);
        if (now != fingerprint(next)) {
            List<Long> all = Stream.concat(member.earlier.stream().filter(one -> one != now), Stream.of(now))
                    .toList();
            member.earlier = List.copyOf(all.subList(Math.max(0, all.size() - MOST_EARLIER), all.size()));
        }
    }

    byte[] toBytes(Terms terms) {
        return Entries.value(out -> write(out, terms));
    }

    Terms termsOf(byte[] written) {
        return Entries.read(written, this::readTerms);
    }

    /** Differs from that of every other subscription, also of another store. */
    public static String incarnation(Member member, byte[] secret) {
        byte[] both = ByteBuffer.allocate(Long.BYTES + secret.length)
                .putLong(member.firstNumber)
                .put(secret)
                .array();
        return HexFormat.of().formatHex(Sha256.prefix(both, INCARNATION_BYTES));
    }

    /** Whether an entry of a subscription's state is a definition. Those come first. */
    public static boolean isDefinition(Map.Entry<byte[], byte[]> entry) {
        return entry.getKey()[0] == Entries.OWN;
    }

    public static String idOf(Map.Entry<byte[], byte[]> definition) {
        return Entries.read(definition.getValue(), Bytes::readText);
    }

    public static long numberOf(Map.Entry<byte[], byte[]> definition) {
        return ByteBuffer.wrap(definition.getKey()).getLong(1);
    }

    /** Its value, with another id. */
    public static byte[] renamed(Map.Entry<byte[], byte[]> definition, String id) {
        byte[] value = definition.getValue();
        int rest = Entries.value(out -> Bytes.writeText(out, idOf(definition))).length;
        return Entries.value(out -> {
            Bytes.writeText(out, id);
            out.write(value, rest, value.length - rest);
        });
    }

    Member read(String state, Map.Entry<byte[], byte[]> definition) {
        return Entries.read(definition.getValue(), in -> {
            String id = Bytes.readText(in);
            Terms terms = readTerms(in);
            Member member = new Member(numberOf(definition), id, terms, state);
            member.firstNumber = in.readLong();
            member.discardedThrough = in.readLong();
            member.editedAfter = in.readLong();
            member.keepsState = in.readBoolean();
            member.paused = in.readBoolean();
            member.refusal = readFault(in);
            member.overQuota = readFault(in);
            member.gap = readFault(in);
            List<Long> earlier = new ArrayList<>();
            for (int left = in.readUnsignedByte(); left > 0; left--) {
                earlier.add(in.readLong());
            }
            member.earlier = List.copyOf(earlier);
            return member;
        });
    }

    void write(Member member, StateSink sink) {
        Map.Entry<byte[], byte[]> entry = entryOf(member);
        sink.put(member.state, entry.getKey(), entry.getValue());
    }

    Map.Entry<byte[], byte[]> entryOf(Member member) {
        return Map.entry(keyOf(member), Entries.value(out -> {
            Bytes.writeText(out, member.id);
            write(out, member.terms);
            out.writeLong(member.firstNumber);
            out.writeLong(member.discardedThrough);
            out.writeLong(member.editedAfter);
            out.writeBoolean(member.keepsState);
            out.writeBoolean(member.paused);
            write(out, member.refusal);
            write(out, member.overQuota);
            write(out, member.gap);
            out.writeByte(member.earlier.size());
            for (long fingerprint : member.earlier) {
                out.writeLong(fingerprint);
            }
        }));
    }

    void remove(Member member, StateSink sink) {
        sink.remove(member.state, keyOf(member));
    }

    private void write(DataOutput out, Terms terms) throws IOException {
        Bytes.writeBytes(out, format.write(terms.query()));
        write(out, terms.options());
        Bytes.writeText(out, terms.owner().name());
        Bytes.writeText(out, terms.topic());
        out.writeLong(terms.rules());
    }

    private Terms readTerms(DataInput in) throws IOException {
        Query query = format.readQuery(Bytes.readBytes(in));
        return new Terms(
                Query.of(share(query.sql()), query.binds().toArray()),
                share(readOptions(in)),
                Terms.Owner.valueOf(Bytes.readText(in)),
                Bytes.readTextOrNull(in),
                in.readLong());
    }

    private static byte[] keyOf(Member member) {
        return ByteBuffer.allocate(1 + Long.BYTES)
                .put(Entries.OWN)
                .putLong(member.number)
                .array();
    }

    private static void write(DataOutput out, Options options) throws IOException {
        Bytes.writeText(out, options.kinds().stream().map(Enum::name).collect(Collectors.joining(",")));
        out.writeBoolean(options.snapshot());
        out.writeBoolean(options.allowReread());
        write(out, options.eviction());
        Caller caller = options.caller();
        out.writeBoolean(caller != null);
        if (caller == null) {
            out.writeBoolean(options.audience().isStated());
        } else {
            write(out, caller);
        }
    }

    private static Options readOptions(DataInput in) throws IOException {
        return new Options(
                Arrays.stream(Bytes.readText(in).split(",", -1))
                        .map(Change.Kind::valueOf)
                        .toList(),
                in.readBoolean(),
                in.readBoolean(),
                new Eviction(readDuration(in), readDuration(in)),
                in.readBoolean() ? Audience.of(readCaller(in)) : new Audience(null, in.readBoolean()));
    }

    private static void write(DataOutput out, Caller caller) throws IOException {
        Bytes.writeText(out, caller.role());
        out.writeInt(caller.settings().size());
        for (Map.Entry<String, String> setting : caller.settings().entrySet()) {
            Bytes.writeText(out, setting.getKey());
            Bytes.writeText(out, setting.getValue());
        }
    }

    private static Caller readCaller(DataInput in) throws IOException {
        String role = Bytes.readTextOrNull(in);
        Map<String, String> settings = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            settings.put(Bytes.readText(in), Bytes.readText(in));
        }
        return new Caller(role, settings);
    }

    private static void write(DataOutput out, Eviction eviction) throws IOException {
        Bytes.writeText(out, Objects.toString(eviction.retention(), null));
        Bytes.writeText(out, Objects.toString(eviction.closeAfter(), null));
    }

    private static @Nullable Duration readDuration(DataInput in) throws IOException {
        String text = Bytes.readTextOrNull(in);
        return text == null ? null : Duration.parse(text);
    }

    private static void write(DataOutput out, @Nullable Fault fault) throws IOException {
        out.writeBoolean(fault != null);
        if (fault != null) {
            Bytes.writeText(out, fault.code());
            Bytes.writeText(out, fault.message());
            Bytes.writeText(out, fault.position());
        }
    }

    private @Nullable Fault readFault(DataInput in) throws IOException {
        return in.readBoolean() ? share(new Fault(Bytes.readText(in), Bytes.readText(in), Bytes.readText(in))) : null;
    }

    @SuppressWarnings("unchecked") // Each value is its own key.
    private <T> T share(T value) {
        if (shared.size() == MOST_SHARED) {
            shared.clear();
        }
        return (T) shared.computeIfAbsent(value, first -> first);
    }
}

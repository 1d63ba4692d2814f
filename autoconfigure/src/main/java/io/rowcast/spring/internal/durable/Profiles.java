package io.rowcast.spring.internal.durable;

import io.rowcast.Tier;
import io.rowcast.engine.StoredFormat;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.post.Address;
import io.rowcast.spring.internal.post.Letter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a subscription's owner tells other instances of it. They keep that as a member without a roster. Thread-safe. */
public final class Profiles {

    private final StoredFormat format;

    public Profiles(StoredFormat format) {
        this.format = format;
    }

    public static void write(@Nullable Fault fault, Letter out) {
        out.put(fault != null);
        if (fault != null) {
            out.put(fault.code()).put(fault.message()).put(fault.position());
        }
    }

    public static @Nullable Fault readFault(Letter in) {
        return in.flag() ? new Fault(in.text(), in.text(), in.text()) : null;
    }

    public byte[] write(Terms terms) {
        return new Definitions(format).toBytes(terms);
    }

    public Terms readTerms(byte[] written) {
        return new Definitions(format).termsOf(written);
    }

    /** For the engine's turn. Another instance may act on it only once that turn is stored. */
    public void write(Member member, long owner, Letter out) {
        Map.Entry<byte[], byte[]> definition = new Definitions(format).entryOf(member);
        out.put(member.state).put(definition.getKey()).put(definition.getValue());
        out.put(member.sequence).put(member.bytes());
        write(member.doubt, out);
        write(Fault.from(member.inexact), out);
        Serving serving = member.serving();
        out.put(serving != null);
        if (serving != null) {
            out.put(serving.tier().name()).put(serving.reason()).put(serving.isRuleFolded());
        }
        List<Holder> holders = new ArrayList<>(member.holders);
        Claim claim = member.claim;
        if (claim != null) {
            holders.add(new Holder(owner, Fault.from(claim.courier().failure())));
        }
        out.put(holders.size());
        holders.forEach(holder -> write(holder.failure(), out.put(holder.instance())));
    }

    /** All that the rest of a letter tells of. */
    public List<Member> readAll(Letter in, Address owner, long mark) {
        List<Member> members = new ArrayList<>();
        while (in.hasMore()) {
            members.add(read(in, owner, mark));
        }
        return members;
    }

    private Member read(Letter in, Address owner, long mark) {
        Member member = new Definitions(format).read(in.text(), Map.entry(in.bytes(), in.bytes()));
        member.sequence = in.number();
        member.addBytes(in.number());
        member.doubt = readFault(in);
        Fault inexact = readFault(in);
        member.inexact = inexact == null ? null : inexact.of(member.id);
        Serving serving = in.flag() ? new Serving(in.subject(Tier.class), in.textOrNull(), in.flag()) : null;
        member.told = new Told(owner, mark, serving);
        List<Holder> holders = new ArrayList<>();
        for (long left = in.number(); left > 0; left--) {
            holders.add(new Holder(in.number(), readFault(in)));
        }
        member.holders = List.copyOf(holders);
        return member;
    }

    /**
     * Brings a stand-in to what its owner has told since, and its claim to a backlog that has taken the place of a discarded one.
     * Both may be the same member.
     */
    public static void update(Member standIn, Member told, List<Table> tables, Claims claims) {
        boolean discarded = standIn.number != told.number;
        if (discarded) {
            claims.strand(standIn);
        }
        standIn.discardedThrough = told.discardedThrough;
        standIn.number = told.number;
        standIn.terms = told.terms;
        standIn.state = told.state;
        standIn.editedAfter = told.editedAfter;
        standIn.paused = told.paused;
        standIn.refusal = told.refusal;
        standIn.overQuota = told.overQuota;
        standIn.gap = told.gap;
        standIn.inexact = told.inexact;
        standIn.told = told.told;
        standIn.tables = tables;
        // Only the owner keeps these up to date.
        standIn.holders = List.of();
        if (discarded) {
            claims.renew(standIn);
        }
    }

    /** Lets a stand-in be delivered while this instance's rules have this version, or holds it with 0. */
    public static void clear(Member standIn, long version, @Nullable Fault doubt) {
        standIn.clearedUnder = version;
        standIn.doubt = doubt;
        Claim claim = standIn.claim;
        if (claim != null) {
            claim.courier().wake();
            standIn.signal();
        }
    }
}

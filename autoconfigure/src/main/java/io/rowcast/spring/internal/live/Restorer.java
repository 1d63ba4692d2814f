package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Fence;
import io.rowcast.engine.Registration;
import io.rowcast.engine.Request;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Table;
import io.rowcast.engine.Transaction;
import io.rowcast.spring.internal.durable.Definitions;
import io.rowcast.spring.internal.durable.Fault;
import io.rowcast.spring.internal.durable.Keeper;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Roster;
import io.rowcast.spring.internal.durable.SourceState;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.plan.Planner;
import io.rowcast.spring.internal.read.Rules;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.TableVersions;
import io.rowcast.spring.internal.store.Ledger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/**
 * Brings the stored subscriptions back into a new engine, as the application declares them now. It takes one turn, so that no
 * read and no cut sees a part of it.
 */
final class Restorer {

    static final String WAS_REFUSED = "its query was refused for a while";

    private static final Log LOG = LogFactory.getLog(Restorer.class);

    /** They say nothing about the query, so they fail the start and leave its state as it is. */
    private static final Set<String> NOT_THE_QUERY =
            Set.of("UNAVAILABLE", "READ_TIMEOUT", "INTERRUPTED", "DAMAGED_STATE");

    /** Starts the name of a state that has no members: a table's retained rows, which the engine writes and removes. */
    static final String SHARED_ROWS = "rows.";

    /** Of subscriptions that are not declared. There may be a million. */
    private static final int MOST_REPORTED = 100;

    private final SubscriptionEngine engine;
    private final Run run;
    private final Keeper keeper;
    private final Roster roster;
    private final Admissions admissions;
    private final Capture capture;
    private final TableVersions versions;
    private final Supplier<Rules> rules;
    private final Map<String, Declared> declared;
    private final boolean hasCompany;
    private final Map<Long, Ledger.Extent> extents = new HashMap<>();
    private final Map<String, String> newIds = new HashMap<>();

    /** Those that cannot go on from their state. They are registered after all that can. */
    private final List<Member> afresh = new ArrayList<>();

    private final List<Member> owedSnapshots = new ArrayList<>();

    /** Tells each of those whose rows or columns DDL has changed. */
    private final List<Runnable> altered = new ArrayList<>();

    /** Stands for all of its text and options, which come one after another. */
    private @Nullable Plan lastPlan;

    private int failures;

    Restorer(
            SubscriptionEngine engine,
            Run run,
            Keeper keeper,
            Capture capture,
            List<Declared> durable,
            boolean hasCompany) {
        this.hasCompany = hasCompany;
        this.engine = engine;
        this.run = run;
        this.keeper = keeper;
        this.roster = keeper.roster();
        this.admissions = new Admissions(run, keeper);
        this.capture = capture;
        this.versions = new TableVersions(capture);
        this.rules = SingletonSupplier.of(() -> run.database().rules().read(run.deadline()));
        this.declared = durable.stream().collect(Collectors.toMap(Declared::id, one -> one));
    }

    /** @param gap why all of them have missed changes; null if they have not */
    void run(@Nullable String gap, Supplier<Fence> fence) {
        findNewIds();
        keeper.store().ledger().forEachExtent(extent -> extents.put(extent.subscription(), extent));
        forEachState(
                this::restore,
                rows -> engine.restore(List.of(), rows, run.delivery().results()));
        // So that what follows is published at the position, and not at the start of the log. It also drops the
        // retained rows
        // that nobody goes on from, such as a recreated table's, before one that starts afresh can take them for
        // current.
        engine.dispatch(Transaction.of(capture.startPosition()), run.delivery().results());
        if (gap == null) {
            owedSnapshots.forEach(member -> roster.reset(engine, member));
        } else {
            engine.resetAll(run.delivery().results());
            Fault fault = roster.gap(gap);
            roster.all().forEach(member -> report(roster.record(member, fault)));
        }
        afresh.forEach(member -> registerAfresh(member, gap != null, fence));
        if (gap == null) {
            altered.forEach(Runnable::run);
        }
        roster.all().filter(roster::hasDrained).forEach(member -> roster.resume(engine, member));
        if (roster.all().anyMatch(Member::wasRefused)) {
            keeper.source().keepStoredTables();
        }
        newIds.forEach((former, id) -> LOG.info("Subscription '" + id + "' has taken the place of '" + former + "'"));
        // The run of one shard does not know what its instance declares.
        boolean alone = !hasCompany && !run.role().hasCompany();
        roster.all()
                .filter(member -> alone
                        && member.terms().owner() == Terms.Owner.DECLARATION
                        && !declared.containsKey(member.id()))
                .forEach(member -> LOG.warn("Subscription '" + member.id() + "' is no longer declared, and goes on"
                        + " collecting. Name it in formerIds, or remove it with DurableSubscriptions.delete"));
        if (failures > MOST_REPORTED) {
            LOG.error(
                    (failures - MOST_REPORTED) + " more durable subscriptions have failures, which each of them shows");
        }
    }

    /** A former id counts only if nothing is stored under the present one. */
    private void findNewIds() {
        Set<String> named = new HashSet<>();
        declared.values().forEach(one -> named.addAll(one.formerIds()));
        if (named.isEmpty()) {
            return;
        }
        named.addAll(declared.keySet());
        Set<String> stored = new HashSet<>();
        forEachState(
                (state, entries) -> entries.takeDefinitions().stream()
                        .map(Definitions::idOf)
                        .filter(named::contains)
                        .forEach(stored::add),
                rows -> {});
        declared.values().stream()
                .filter(one -> !stored.contains(one.id()))
                .forEach(one -> one.formerIds().stream()
                        .filter(stored::contains)
                        .findFirst()
                        .ifPresent(former -> newIds.put(former, one.id())));
    }

    private void forEachState(
            BiConsumer<String, StateEntries> ofMembers, Consumer<Iterator<Map.Entry<byte[], byte[]>>> ofRows) {
        keeper.store().load((state, entries) -> {
            if (state.startsWith(SHARED_ROWS)) {
                ofRows.accept(entries);
            } else if (!state.equals(SourceState.NAME)) {
                ofMembers.accept(state, new StateEntries(entries));
            }
        });
    }

    private void restore(String state, StateEntries entries) {
        List<Member> members = entries.takeDefinitions().stream()
                .map(definition -> {
                    String id = Definitions.idOf(definition);
                    return roster.load(state, definition, newIds.getOrDefault(id, id), extents::remove);
                })
                .toList();
        members.forEach(this::leaveToOthers);
        List<Going> going = select(members, true);
        if (tryToRestore(going, entries) != null) {
            // The plan of another's binds has not held for these.
            going = select(going.stream().map(Going::member).toList(), false);
            RowcastException refusal = tryToRestore(going, entries);
            if (refusal != null) {
                going.forEach(one -> report(roster.refuse(one.member(), refusal)));
                going = List.of();
            }
        }
        if (going.isEmpty() && entries.hasNext()) {
            roster.clear(state, members);
        }
    }

    /** An edit is not taken back here, since another instance may still run the version that has made it. */
    private void leaveToOthers(Member member) {
        Declared now = hasCompany ? declared.get(member.id()) : null;
        long own = now == null ? 0 : keeper.definitions().fingerprint(now.terms());
        if (member.hasHad(own) && own != keeper.definitions().fingerprint(member.terms())) {
            declared.remove(member.id());
        }
    }

    /** Those that can go on from their state. */
    private List<Going> select(List<Member> members, boolean byLastPlan) {
        List<Going> going = new ArrayList<>(members.size());
        for (Member member : members) {
            Declared now = declared.get(member.id());
            if (now != null
                    && (member.terms().owner() == Terms.Owner.CLIENT
                            || !member.terms().hasCallerOf(now.terms()))) {
                throw Admissions.duplicate(member.id());
            }
            if (member.wasRefused()
                    || (now != null
                            && !member.state().equals(keeper.definitions().stateOf(now.terms())))) {
                afresh.add(member);
                continue;
            }
            Going one = byLastPlan && now == null ? likeLastPlan(member) : null;
            one = one == null ? planned(member) : one;
            if (one != null
                    && (one.plan().rules() != member.terms().rules()
                            || !one.tables().stream().allMatch(this::isUnbroken))) {
                afresh.add(member);
            } else if (one != null) {
                if (now != null
                        && admissions.redefine(member, now.terms())
                        && now.plan().hasSnapshot()) {
                    owedSnapshots.add(member);
                }
                going.add(one);
            }
        }
        return going;
    }

    private @Nullable Going likeLastPlan(Member member) {
        Plan last = lastPlan;
        Terms terms = member.terms();
        if (last == null
                || last.inspected()
                || !last.query().query().sql().equals(terms.query().sql())
                || !last.options().equals(terms.options())) {
            return null;
        }
        return new Going(member, Planner.request(member.id(), terms.query(), terms.options(), rules.get()), last);
    }

    private @Nullable Going planned(Member member) {
        Plan plan = planOrRefuse(member);
        if (plan == null) {
            return null;
        }
        lastPlan = plan;
        run.announce(plan);
        return new Going(member, plan.request(), plan);
    }

    private @Nullable Plan planOrRefuse(Member member) {
        Declared now = declared.get(member.id());
        try {
            return now == null ? run.watchingAll().plan(member, rules.get()) : now.plan();
        } catch (RowcastException e) {
            report(roster.refuse(member, aboutTheQuery(e)));
            return null;
        }
    }

    /** Returns the engine's refusal, which leaves the entries untaken. */
    private @Nullable RowcastException tryToRestore(List<Going> going, StateEntries entries) {
        List<Request> requests = going.stream()
                .map(one ->
                        one.request().durable(one.member().state(), one.member().number()))
                .toList();
        try {
            List<Registration> registrations =
                    engine.restore(requests, entries, run.delivery().results());
            for (int i = 0; i < going.size(); i++) {
                roster.restored(
                        going.get(i).member(),
                        registrations.get(i),
                        going.get(i).tables());
                roster.authorise(going.get(i).member(), going.get(i).plan().rulesVersion());
                noteAlteration(going.get(i).member(), going.get(i).plan());
            }
            return null;
        } catch (RowcastException e) {
            return aboutTheQuery(e);
        }
    }

    private void registerAfresh(Member member, boolean afterGap, Supplier<Fence> fence) {
        Plan plan = planOrRefuse(member);
        if (plan == null) {
            return;
        }
        List<Table> broken = plan.description().tables().stream()
                .filter(table -> !isUnbroken(table))
                .toList();
        List<Table> recreated = broken.stream()
                .filter(table -> keeper.source().storedIdentity(table) != null)
                .toList();
        boolean refused = member.wasRefused();
        if (!afterGap && (refused || !recreated.isEmpty())) {
            String reason = refused
                    ? WAS_REFUSED
                    : recreated + " has been dropped and created again, or has changed in a way that was not captured";
            report(roster.record(member, roster.gap(reason)));
        }
        Declared now = declared.get(member.id());
        boolean missed = afterGap || refused || !broken.isEmpty();
        if (!missed) {
            noteAlteration(member, plan);
        }
        admissions.replace(
                engine, member, plan, now == null ? member.terms().under(plan.rules()) : now.terms(), missed, fence);
    }

    /** Whether the source has all of its changes since the stored position. */
    private boolean isUnbroken(Table table) {
        return versions.continues(table, keeper.source()::storedIdentity);
    }

    /** What only the database can answer is read again, and gets the differences. */
    private void noteAlteration(Member member, Plan plan) {
        String change =
                plan.inspected() ? null : versions.changeSince(keeper.source()::storedIdentity, plan.description());
        if (change != null) {
            altered.add(() -> {
                Fault fault = roster.gap(change + ", so a RESET follows");
                // A snapshot makes up for it. The engine has reset those that have one, or have state.
                report(plan.hasSnapshot() ? fault.of(member.id()) : roster.record(member, fault));
                if (!plan.startsFromRead()) {
                    roster.reset(engine, member);
                }
            });
        }
    }

    private void report(SubscriptionFailure failure) {
        if (declared.containsKey(failure.subscription()) || ++failures <= MOST_REPORTED) {
            run.delivery().report(failure);
        }
    }

    private static RowcastException aboutTheQuery(RowcastException refusal) {
        if (NOT_THE_QUERY.contains(refusal.code())) {
            throw refusal;
        }
        return refusal;
    }

    /** @param plan its own, or that of another with the same text and options */
    private record Going(Member member, Request request, Plan plan) {

        List<Table> tables() {
            return plan.description().tables();
        }
    }
}

package io.rowcast.spring.internal.live;

import io.rowcast.engine.Query;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.post.Letter;
import io.rowcast.spring.internal.post.News;
import io.rowcast.spring.internal.setup.Deadline;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The way from one instance's HTTP side to that of the others. While it is alone, no call waits. Thread-safe. */
public final class Neighbours {

    private final Hub hub;

    Neighbours(Hub hub) {
        this.hub = hub;
    }

    /** Sets who hears and answers them here, over all starts. */
    public void attend(Clients clients) {
        hub.attend(clients);
    }

    /** Has the others end their readers of a subscription. Word of any earlier reader has arrived here when it returns. */
    public void announceReader(long key) {
        Durables durables = hub.acrossRestarts(hub::durables);
        if (durables.post().hasCompany()) {
            durables.post().tell(News.READER, key, 0);
            durables.branch().colleagues().errands().meet();
        }
    }

    /** The first answer that is not empty, or null. */
    public @Nullable Letter ask(Letter request) {
        Durables durables = hub.acrossRestarts(hub::durables);
        return durables.branch().colleagues().askClients(request, durables.run().deadline());
    }

    /** Returns once the feeds of this instance hold all that was committed before. */
    public void catchUp(Deadline deadline) {
        Run run = hub.run();
        run.rules().catchUp(deadline);
        run.delivery().awaitCapture(deadline);
        // A stop ends the wait too.
        run.delivery().requireCapture();
    }

    public byte[] write(Query query, Options options) {
        return hub.durables().branch().profiles().write(new Terms(query, options, Terms.Owner.CLIENT, null, 0));
    }

    public <T> T read(byte[] written, BiFunction<Query, Options, T> reader) {
        Terms terms = hub.durables().branch().profiles().readTerms(written);
        return reader.apply(terms.query(), terms.options());
    }
}

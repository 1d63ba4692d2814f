package io.rowcast.internal.retain;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Items in order, with repeats. They lie in chunks, so that each costs little more than its pointer. */
final class SortedList<T> implements Iterable<T> {
    private static final int MAX_CHUNK = 256;

    private final Comparator<? super T> order;
    /** None is empty. */
    private final List<List<T>> chunks = new ArrayList<>(1);

    private int size;

    SortedList(Comparator<? super T> order) {
        this.order = order;
    }

    int size() {
        return size;
    }

    T last() {
        return lastOf(chunks.get(chunks.size() - 1));
    }

    /** Takes time for each chunk before it. */
    T get(int rank) {
        int left = rank;
        for (List<T> chunk : chunks) {
            if (left < chunk.size()) {
                return chunk.get(left);
            }
            left -= chunk.size();
        }
        throw new IndexOutOfBoundsException(rank);
    }

    /** The first item that is not before this one, by an order that is the list's own or coarser. */
    @Nullable
    T ceiling(T item, Comparator<? super T> coarser) {
        int chunk = chunkFor(item, coarser);
        return chunk == chunks.size() ? null : chunks.get(chunk).get(placeIn(chunks.get(chunk), item, coarser));
    }

    void add(T item) {
        if (size++ == 0) {
            chunks.add(new ArrayList<>(1));
            chunks.get(0).add(item);
            return;
        }
        int at = Math.min(chunkFor(item, order), chunks.size() - 1);
        List<T> chunk = chunks.get(at);
        chunk.add(placeIn(chunk, item, order), item);
        if (chunk.size() > MAX_CHUNK) {
            chunks.set(at, new ArrayList<>(chunk.subList(0, MAX_CHUNK / 2)));
            chunks.add(at + 1, new ArrayList<>(chunk.subList(MAX_CHUNK / 2, chunk.size())));
        }
    }

    /** Takes out an item that it has, and returns its own instance of that. */
    T remove(T item) {
        int at = chunkFor(item, order);
        return remove(at, placeIn(chunks.get(at), item, order));
    }

    void removeLast() {
        remove(chunks.size() - 1, chunks.get(chunks.size() - 1).size() - 1);
    }

    @Override
    public Iterator<T> iterator() {
        return chunks.stream().flatMap(List::stream).iterator();
    }

    private T remove(int at, int place) {
        List<T> chunk = chunks.get(at);
        T item = chunk.remove(place);
        size--;
        if (chunk.isEmpty()) {
            chunks.remove(at);
        } else if (at > 0 && chunk.size() + chunks.get(at - 1).size() < MAX_CHUNK / 2) {
            chunks.get(at - 1).addAll(chunks.remove(at));
        }
        return item;
    }

    /** The first whose last item is not before this one. */
    private int chunkFor(T item, Comparator<? super T> by) {
        return firstNotBefore(chunks.size(), at -> by.compare(lastOf(chunks.get(at)), item) < 0);
    }

    private int placeIn(List<T> chunk, T item, Comparator<? super T> by) {
        return firstNotBefore(chunk.size(), at -> by.compare(chunk.get(at), item) < 0);
    }

    private static int firstNotBefore(int count, IntPredicate isBefore) {
        int low = 0;
        for (int high = count; low < high; ) {
            int middle = (low + high) >>> 1;
            if (isBefore.test(middle)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static <T> T lastOf(List<T> chunk) {
        return chunk.get(chunk.size() - 1);
    }
}

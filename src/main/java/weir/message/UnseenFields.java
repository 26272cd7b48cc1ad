package weir.message;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;
import weir.value.Wording;

/** Notices the fields that a config names and no record holds, which are most often misspelt. Thread-safe. */
public final class UnseenFields {
    private static final int SAMPLED_MESSAGES = 200;
    private static final int MAX_NAMES = 5000;
    private static final int MAX_DEPTH = 8;

    private final Set<String> names = new LinkedHashSet<>();
    private final AtomicInteger samplesLeft = new AtomicInteger(SAMPLED_MESSAGES);
    private volatile List<Path> unseen;
    private volatile boolean anyRecord;

    UnseenFields(List<Path> named) {
        unseen = named.stream().filter(path -> path.depth() > 0).distinct().toList();
    }

    /** Whether to parse the next message whole, to learn the names that a misspelt one may have meant. */
    boolean wantsSample() {
        return !unseen.isEmpty() && samplesLeft.get() > 0 && samplesLeft.decrementAndGet() >= 0;
    }

    /** Whether a record with that field must be given to {@link #observe} or {@link #sample}. */
    boolean awaits(Path field) {
        List<Path> wanted = unseen;
        return wanted.contains(field) || (!wanted.isEmpty() && samplesLeft.get() > 0);
    }

    void observe(Fields record) {
        List<Path> wanted = unseen;
        for (int at = 0; at < wanted.size(); at++) {
            if (wanted.get(at).isIn(record)) {
                markSeen(wanted.get(at));
            }
        }
    }

    /** Also for a field that has another source than the records. */
    public synchronized void markSeen(Path seen) {
        unseen = unseen.stream().filter(path -> !path.equals(seen)).toList();
    }

    synchronized void sample(Fields record) {
        anyRecord = true;
        learn(Path.ROOT, record);
    }

    private void learn(Path place, Value value) {
        if (place.depth() >= MAX_DEPTH) {
            return;
        }
        if (value instanceof Fields fields) {
            for (int at = 0; at < fields.size() && names.size() < MAX_NAMES; at++) {
                Path member = place.then(fields.name(at));
                names.add(member.toString());
                learn(member, fields.value(at));
            }
        } else if (value instanceof Value.Items array && !array.items().isEmpty()) {
            learn(place.then(Path.Step.item(0)), array.items().get(0));
        }
    }

    /** A sentence for each such field so far; none before the first record. */
    public synchronized List<String> warnings() {
        return unseen.stream()
                .filter(path -> anyRecord)
                .map(path -> "no record has the field " + path + suggestion(path))
                .toList();
    }

    private String suggestion(Path path) {
        return names.stream()
                .filter(name -> name.endsWith("." + path))
                .findFirst()
                .or(() -> Wording.nearest(path.toString(), names))
                .map(name -> "; did you mean " + name + "?")
                .orElse(
                        path.lastName().matches(".+(?:[+/]| - ).+")
                                ? "; if that is a formula, it belongs under derive"
                                : "");
    }
}

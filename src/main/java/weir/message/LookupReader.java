package weir.message;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.filter.Filter;
import weir.lookup.Joiner;
import weir.lookup.LookupTable;
import weir.lookup.Lookups;
import weir.reference.LiveTable;
import weir.value.Fields;
import weir.value.Path;
import weir.value.SeriesKey;
import weir.value.Value;

/** Finds the key of a record that has been looked up, which for that needs its time first. Thread-safe. */
public final class LookupReader {
    /** A record at its time, before and after the lookups. */
    record LookedUp(Fields own, long time, Joiner.Joined joined) {}

    private final Lookups lookups;
    private final Joiner joiner;
    private final KeyReader keys;
    private final boolean rollsUp;
    private final ZoneId zone;
    private final @Nullable LookedUpKey key;

    public LookupReader(
            Lookups lookups, List<LiveTable<LookupTable>> tables, InputSettings input, @Nullable LookedUpKey key) {
        this.lookups = lookups;
        this.key = key;
        rollsUp = input.pipeline() != null;
        TimeSettings time = input.time();
        zone = rollsUp || time == null ? ZoneOffset.UTC : time.zone();
        joiner = new Joiner(lookups, tables, input.keyPaths());
        keys = new KeyReader(input.key());
    }

    /** The places in a message that a record must keep when that is taken apart. A pivot may make any other itself. */
    List<Path> shared(Shape shape) {
        Shape.Pivot pivot = shape.pivot();
        return lookups.inputs().stream()
                .filter(place -> pivot == null
                        || place.equals(pivot.name())
                        || (key != null && key.subject().contains(place)))
                .toList();
    }

    /** Those of its conditions that can be tested before the lookups. */
    Filter before(Filter filter) {
        return new Filter(filter.conditions().stream()
                .filter(condition -> !lookups.adds(condition.field()))
                .toList());
    }

    LookedUp lookUp(Fields record, long time) {
        return new LookedUp(record, time, joiner.join(record, time));
    }

    /** @param record the one that was looked up, or what has been made of it since */
    @SuppressWarnings("ReferenceEquality")
    Fields addTo(Fields record, LookedUp found) {
        return record == found.own ? found.joined.record() : Joiner.withAdded(record, added(found));
    }

    Fields added(LookedUp record) {
        return joiner.added(record.joined);
    }

    /**
     * Adds the record's reading.
     *
     * @param keyless the reading but for its key
     * @throws Rejected if it has no key, and cannot have had one before either
     */
    void add(LookedUp record, Reading keyless, Parsed parsed) throws Rejected {
        Fields joined = record.joined.record();
        Path first = key != null && key.has(0) ? keys.fields().get(0).path() : null;
        String unmatched =
                first != null && first.in(joined).isNull() ? joiner.whyAbsent(first, record.own, record.time) : null;
        boolean pinned = key != null && key.pinned();
        if (unmatched != null && !pinned) {
            throw new Rejected(Rejection.Reason.NO_KEY, unmatched);
        }
        Reading reading = keys.read(joined, unmatched == null).of(withSecondPass(record, keyless));
        if (key != null && key.combines() && !(zone instanceof ZoneOffset)) {
            reading = LocalClock.putInto(reading, zone, () -> key.subjectOf(record.own));
        }
        if (key == null || !pinned) {
            parsed.add(reading);
            return;
        }
        SeriesKey subject = key.subjectOf(record.own);
        if (subject.bytes().length > SeriesKey.MAX_BYTES) {
            throw new Rejected(
                    Rejection.Reason.TOO_LARGE,
                    "what its key is looked up by is longer than " + SeriesKey.MAX_BYTES + " bytes");
        }
        Span span = reading.span();
        if (span != null && key.combines() && !rollsUp) {
            // Or two meters in one building would replace each other's records.
            reading = reading.with(span.from(subject));
        } else if (span == null && key.combines() && reading.counts()) {
            reading = reading.with(reading.fields().with(LookedUpKey.SUBJECT, new Value.Text(subject.toString())));
        }
        parsed.place(reading, new Placement(subject, record.joined.keyValid(), unmatched));
        if (unmatched != null) {
            parsed.addUnkeyed(reading, unmatched);
        } else if (key.marksMoves() && !reading.isWithdrawal()) {
            addWithMoves(record, reading, parsed);
        } else {
            parsed.add(reading);
        }
    }

    private Reading withSecondPass(LookedUp record, Reading reading) throws Rejected {
        if (reading.repeatsAfter() == 0 || reading.isWithdrawal() || !reading.counts()) {
            return reading;
        }
        LookedUp second = lookUp(record.own, record.time + reading.repeatsAfter());
        if (!seriesOf(second).equals(seriesOf(record))) {
            throw new Rejected(Rejection.Reason.BAD_TIME, ambiguous("its key"));
        }
        Fields later = added(second);
        return later.equals(added(record)) ? reading : reading.withAddedInSecondPass(later);
    }

    private SeriesKey seriesOf(LookedUp record) throws Rejected {
        return keys.read(record.joined.record(), false).series();
    }

    /** Only a record's series can tell which pass it is in, so all that comes before must hold for both. */
    static String ambiguous(String what) {
        return "its local time is in the hour that repeats, and a table changes " + what
                + " between the two passes; write the time with an offset";
    }

    /** Marks the subject's first and last span under its key, and tells the series that it has come from. */
    private void addWithMoves(LookedUp record, Reading reading, Parsed parsed) {
        Span span = Objects.requireNonNull(reading.span());
        KeyReader.Key own = new KeyReader.Key(reading.key(), reading.unquoted());
        KeyReader.Key before = keyAt(reading.time() - span.length(), record, own);
        KeyReader.Key after = keyAt(reading.time() + span.length(), record, own);
        boolean enters = before == null || !before.series().equals(own.series());
        parsed.add(reading.with(
                span.moving(enters, after == null || !after.series().equals(own.series()))));
        if (enters && before != null) {
            parsed.add(before.of(reading.with(span.departure()).with(Fields.EMPTY)));
        }
    }

    private KeyReader.@Nullable Key keyAt(long time, LookedUp record, KeyReader.Key own) {
        try {
            return record.joined.keyValid().holds(time)
                    ? own
                    : keys.read(joiner.join(record.own, time).record());
        } catch (Rejected e) {
            return null;
        }
    }
}

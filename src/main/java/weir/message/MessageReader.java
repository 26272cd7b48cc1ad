package weir.message;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.codec.Digest;
import weir.filter.Filter;
import weir.json.Json;
import weir.json.Selection;
import weir.lookup.Joiner;
import weir.message.Rejection.Reason;
import weir.time.Interval;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.SeriesKey;
import weir.value.Value;

/** The stages {@code input} and {@code filter}: messages to readings, or to rejections. Thread-safe. */
public final class MessageReader {
    /** Later stages pay for a shared field once in each record, so one message could otherwise keep them busy for days. */
    private static final long MAX_WEIGHT = 512 << 20;

    private static final int SAMPLED_RECORDS = 100;
    private static final SeriesKey NO_KEY = SeriesKey.of();

    private final InputSettings input;
    private final MessageDecoder decoder;
    private final RecordFilter filter;
    private final Validity validity;
    private final Reshaper reshaper;
    private final KeyReader keys;
    private final NumericText numericText;
    private final @Nullable TimeReader times;
    private final Selection inMessages;
    private final Selection inRecords;
    private final Set<String> envelopeParts;
    private final boolean readsKey;
    private final boolean readsHeaders;
    private final UnseenFields unseen;
    private final @Nullable LookupReader lookups;

    /** The field that names a pivot's value, if records keep it only for their key and the filter. */
    private final @Nullable Path spentName;

    /** @param read the places that later stages read; {@link Path#ROOT} for all */
    public MessageReader(
            InputSettings input,
            Filter filter,
            Validity validity,
            List<Path> read,
            MessageDecoder decoder,
            @Nullable LookupReader lookups) {
        this.lookups = lookups;
        this.validity = validity;
        this.input = input;
        this.decoder = decoder;
        this.filter = new RecordFilter(filter, input.key());
        List<Path> keyAndTime = Stream.concat(input.keyPaths().stream(), input.timePaths().stream())
                .toList();
        List<Path> paths = Stream.of(keyAndTime, filter.fields(), read)
                .flatMap(List::stream)
                .toList();
        reshaper = new Reshaper(
                input.shape().equals(Shape.PLAIN) ? Shape.PLAIN : input.shape(),
                lookups == null
                        ? keyAndTime
                        : Stream.concat(keyAndTime.stream(), lookups.shared(input.shape()).stream())
                                .toList(),
                lookups == null ? this.filter : new RecordFilter(lookups.before(filter), input.key()));
        Path name = reshaper.keptName();
        spentName = name == null || read.contains(name) ? null : name;
        keys = new KeyReader(input.key());
        numericText = new NumericText(input.decimalMark(), keyAndTime, input.nullValues());
        times = input.time() == null
                ? null
                : new TimeReader(input.time(), input.formatType().isBinary());
        List<Path> sources = reshaper.sources(paths);
        inMessages = Selection.of(sources);
        inRecords = Selection.of(paths);
        envelopeParts = sources.stream()
                .filter(Path::readsKafkaRecord)
                .map(path -> path.name(0))
                .collect(Collectors.toUnmodifiableSet());
        readsKey = envelopeParts.contains(Path.KEY) || envelopeParts.contains(Path.KEY_FIELDS);
        readsHeaders = envelopeParts.contains(Path.HEADERS) || decoder.readsHeaders(readsKey || input.hasSpans());
        unseen = new UnseenFields(paths.stream()
                .filter(path -> read.contains(path) || !this.filter.takesFromKey(path))
                .toList());
    }

    public UnseenFields unseenFields() {
        return unseen;
    }

    /** Whether a driver need bother to fill in {@link Message#headers()}. */
    public boolean readsHeaders() {
        return readsHeaders;
    }

    public Selection selection() {
        return inMessages;
    }

    public Parsed read(Message message, long now) {
        if (message.refusal() != null) {
            return Parsed.rejected(message.refusal());
        }
        byte[] bytes = message.value();
        if (bytes == null) {
            return tombstone(message, now);
        }
        boolean sample = bytes.length < 1 << 20 && unseen.wantsSample();
        Parsed parsed;
        try {
            Value content = sample ? sampled(message, bytes) : decoder.decode(message, bytes, inMessages);
            parsed = read(message, content, validity, sample, now);
        } catch (Rejected e) {
            parsed = Parsed.rejected(e.rejection());
        }
        // What the filter rules out by its Kafka key need not be readable, such as the "Online" of an MQTT device.
        return parsed.rejections().isEmpty() || !isRuledOut(message) ? parsed : new Parsed();
    }

    /** A fault in a field that only a sample reads must not decide what becomes of the message. */
    private Value sampled(Message message, byte[] bytes) throws Rejected {
        try {
            return decoder.decode(message, bytes, Selection.ALL);
        } catch (Rejected e) {
            return decoder.decode(message, bytes, inMessages);
        }
    }

    private boolean isRuledOut(Message message) {
        try {
            return filter.rulesOut(envelope(message));
        } catch (Rejected e) {
            return false;
        }
    }

    /** For a message that is already parsed, such as a row of a CSV file. */
    public Parsed read(Message message, Value content, List<Path> badCells, long now) {
        boolean sample = unseen.wantsSample();
        Value marked =
                badCells.isEmpty() || validity.held().isEmpty() ? content : withBadCells((Fields) content, badCells);
        Validity rules = badCells.isEmpty() ? validity : validity.withBadCells();
        try {
            return read(message, sample ? marked : inMessages.prune(marked), rules, sample, now);
        } catch (Rejected e) {
            return Parsed.rejected(e.rejection());
        }
    }

    /** A cell that names the record or its value stays null. */
    private Fields withBadCells(Fields row, List<Path> cells) {
        Shape.Pivot pivot = input.shape().pivot();
        Fields marked = row;
        for (Path cell : cells) {
            boolean names = input.keyPaths().contains(cell)
                    || input.timePaths().contains(cell)
                    || (pivot != null && pivot.name().equals(cell));
            marked = names ? marked : cell.put(marked, Validity.BAD_CELL);
        }
        return marked;
    }

    private Parsed read(Message message, Value content, Validity validity, boolean sample, long now) throws Rejected {
        Parsed parsed = new Parsed();
        List<Fields> records = reshaper.records(content, envelope(message), parsed);
        long weight = 0;
        for (int index = 0; index < records.size(); index++) {
            Fields record = records.get(index);
            unseen.observe(record);
            if (sample && index < SAMPLED_RECORDS) {
                unseen.sample(record);
            }
            record = sample || input.shape().takesMembers() ? (Fields) inRecords.prune(record) : record;
            weight += records.size() > 1 ? record.weight() : 0;
            if (weight > MAX_WEIGHT) {
                String detail = "its records, each with the fields that they share, would take over 512 MiB";
                return Parsed.rejected(new Rejection(Reason.TOO_LARGE, detail));
            }
            if (lookups != null) {
                readLookedUp(lookups, message, index, record, validity, now, parsed);
                continue;
            }
            Fields fields =
                    accepted(numericText.asNumbers(record), validity, validity.needsTime() ? timeOf(record, now) : 0);
            try {
                if (fields != null) {
                    parsed.add(reading(message, index, record, fields, now, parsed));
                }
            } catch (Rejected e) {
                reject(fields, index, e, parsed);
            }
        }
        return parsed;
    }

    /** Never, if it has none. */
    private long timeOf(Fields record, long now) {
        try {
            return Objects.requireNonNull(times).read(record, now, true).time();
        } catch (Rejected e) {
            return Times.NEVER;
        }
    }

    /** A record without a time is looked up as of now, only to tell whether it is filtered or rejected. */
    private void readLookedUp(
            LookupReader reader,
            Message message,
            int index,
            Fields record,
            Validity validity,
            long now,
            Parsed parsed) {
        TimeReader.When when;
        try {
            when = Objects.requireNonNull(times).read(record, now, true);
        } catch (Rejected e) {
            Fields added = reader.added(reader.lookUp(record, now));
            reject(accepted(numericText.asNumbers(record), added, validity, Times.NEVER), index, e, parsed);
            return;
        }
        LookupReader.LookedUp found = reader.lookUp(record, when.time());
        Fields fields = accepted(numericText.asNumbers(record), reader.added(found), validity, when.time());
        if (when.repeatsAfter() != 0) {
            Fields later = reader.added(reader.lookUp(record, when.time() + when.repeatsAfter()));
            if (counts(fields) != counts(accepted(numericText.asNumbers(record), later, validity, when.time()))) {
                parsed.reject(new Rejection(Reason.BAD_TIME, LookupReader.ambiguous("whether it is filtered")));
                return;
            }
        }
        try {
            if (fields != null) {
                Moment moment = message.moment(when.time(), index);
                reader.add(
                        found,
                        new Reading(NO_KEY, 0, moment, when.span(), fields, when.repeatsAfter(), message),
                        parsed);
                if (when.byFallback()) {
                    parsed.countFallbackTime();
                }
            }
        } catch (Rejected e) {
            reject(fields, index, e, parsed);
        }
    }

    /** What a table adds is no reading, so {@code null_values} leave it alone. */
    private @Nullable Fields accepted(Fields record, Fields added, Validity validity, long time) {
        Fields joined = Joiner.withAdded(record, added);
        Fields fields = Joiner.withAdded(validity.blanked(record), added);
        unseen.observe(joined);
        Fields checked =
                filter.passes(fields) ? validity.checked(withoutName(joined), withoutName(fields), time) : null;
        return checked == null || input.nullValues().isEmpty() || NoReading.isAllOf(checked)
                ? checked
                : NoReading.in(checked)
                        .without(field -> added.has(field.name(0)))
                        .putInto(checked);
    }

    /** Null if the record is filtered, and ends no hold either. */
    private @Nullable Fields accepted(Fields record, Validity validity, long time) {
        Fields fields = validity.blanked(record);
        return filter.passes(fields) ? validity.checked(withoutName(record), withoutName(fields), time) : null;
    }

    private Fields withoutName(Fields record) {
        return spentName == null ? record : spentName.remove(record);
    }

    /** What counts as filtered is never rejected for its key or time. */
    private static void reject(@Nullable Fields accepted, int index, Rejected why, Parsed parsed) {
        if (accepted != null && counts(accepted)) {
            parsed.reject(why.rejection(), index, accepted);
        }
    }

    private static boolean counts(@Nullable Fields accepted) {
        return accepted != null && !NoReading.isAllOf(accepted);
    }

    /** The key and the time come from the record as it was before {@code null_values}, so that a device may be called -200. */
    private Reading reading(Message message, int index, Fields record, Fields fields, long now, Parsed parsed)
            throws Rejected {
        if (times == null) {
            throw new IllegalStateException("a roll-up reads rows, not messages");
        }
        KeyReader.Key key = keys.read(record);
        TimeReader.When when = times.read(record, now, true);
        if (when.byFallback()) {
            parsed.countFallbackTime();
        }
        Moment moment = message.moment(when.time(), index);
        return new Reading(key.series(), key.unquoted(), moment, when.span(), fields, when.repeatsAfter(), message);
    }

    /** For a roll-up. A row that the filter drops withdraws its earlier revision, which may have passed. */
    public Parsed readRow(
            Message message, SeriesKey source, Interval span, Fields row, boolean estimated, boolean withdrawn) {
        Parsed parsed = new Parsed();
        unseen.observe(row);
        LookupReader.LookedUp found = lookups == null ? null : lookups.lookUp(row, span.start());
        Fields fields = null;
        if (!withdrawn) {
            Fields record = (Fields) inRecords.prune(row);
            fields = lookups == null || found == null
                    ? accepted(record, validity, span.start())
                    : accepted(record, lookups.added(found), validity, span.start());
        }
        boolean counts = fields != null;
        if (!counts && !input.hasSpans()) {
            return parsed;
        }
        long covered = row.get("covered") instanceof Num seconds
                ? Math.min(span.length(), Math.round(seconds.toDouble() * Times.SECOND))
                : span.length();
        try {

            // Rows of one time are ordered by their series, since the order in which they were sent is chance.
            long rank = new Digest().add(source.bytes()).value() >>> 1;
            Moment moment = new Moment(span.start(), rank, message.partition(), message.offset(), 0);
            Span whole = new Span(span.length(), covered, source, false, estimated);
            Span kept = counts ? whole : whole.withdrawal();
            Fields read = Objects.requireNonNullElse(fields, Fields.EMPTY);
            add(row, found, new Reading(NO_KEY, 0, moment, input.hasSpans() ? kept : null, read, 0, message), parsed);
        } catch (Rejected e) {
            reject(fields, 0, e, parsed);
        }
        return parsed;
    }

    /** @param found null in a pipeline without lookups */
    private void add(Fields record, LookupReader.@Nullable LookedUp found, Reading keyless, Parsed parsed)
            throws Rejected {
        if (lookups != null && found != null) {
            lookups.add(found, keyless, parsed);
        } else {
            parsed.add(keys.read(record).of(keyless));
        }
    }

    /** A tombstone withdraws a record with a span if its Kafka key names that record, as the keys of weir's rows do. */
    private Parsed tombstone(Message message, long now) {
        Parsed parsed = new Parsed();
        parsed.markTombstone();
        try {
            if (input.hasSpans() && keyFields(message, decoder.framedKey(message)) instanceof Fields named) {
                Fields record = new Fields.Builder()
                        .putAll(named)
                        .putAll(envelope(message))
                        .build();
                TimeReader.When when = Objects.requireNonNull(times).read(record, now, false);
                Span span = when.span() == null ? null : when.span().withdrawal();
                // Such a key has every field as text, which says nothing of how the records had it.
                int unquoted = Integer.MAX_VALUE >> 1;
                Reading keyless = new Reading(
                        NO_KEY,
                        unquoted,
                        message.moment(when.time(), 0),
                        span,
                        Fields.EMPTY,
                        when.repeatsAfter(),
                        message);
                add(record, lookups == null ? null : lookups.lookUp(record, when.time()), keyless, parsed);
            }
        } catch (Rejected e) {
            return parsed;
        }
        return parsed;
    }

    /** @throws Rejected if the pipeline reads a key that is framed, and does not fit its schema */
    private Fields envelope(Message message) throws Rejected {
        if (envelopeParts.isEmpty()) {
            return Fields.EMPTY;
        }
        Fields.Builder envelope = new Fields.Builder();
        Value framed = readsKey ? decoder.framedKey(message) : null;
        for (String part : envelopeParts) {
            Value value = switch (part) {
                case Path.KEY -> keyText(message, framed);
                case Path.KEY_FIELDS -> keyFields(message, framed);
                case Path.HEADERS -> message.headers();
                case Path.TOPIC -> message.topic().isEmpty() ? Value.NULL : new Value.Text(message.topic());
                default -> message.timestamp() < 0 ? Value.NULL : Num.of(message.timestamp());
            };
            if (!value.isNull()) {
                envelope.put(part, value);
            }
        }
        return envelope.build();
    }

    private static Value keyText(Message message, @Nullable Value framed) {
        if (framed != null) {
            return framed.isNull() ? framed : new Value.Text(framed.text());
        }
        byte[] key = message.key();
        return key == null ? Value.NULL : new Value.Text(new String(key, StandardCharsets.UTF_8));
    }

    private static Value keyFields(Message message, @Nullable Value framed) {
        byte[] key = message.key();
        try {
            return framed != null ? framed : key == null ? Value.NULL : Json.parse(key);
        } catch (Json.Unreadable e) {
            return Value.NULL;
        }
    }
}

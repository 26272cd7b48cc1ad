package weir.message;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.codec.Digest;
import weir.filter.Filter;
import weir.filter.Ordering;
import weir.json.Selection;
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

    private final InputSettings input;
    private final MessageDecoder decoder;
    private final RecordFilter filter;
    private final Reshaper reshaper;
    private final KeyReader keys;
    private final NumericText numericText;
    private final @Nullable TimeReader times;
    private final Selection inMessages;
    private final Selection inRecords;
    private final Set<String> envelopeParts;
    private final UnseenFields unseen;

    /** @param read the places that later stages read; {@link Path#ROOT} for all */
    public MessageReader(InputSettings input, Filter filter, List<Path> read, MessageDecoder decoder) {
        this.input = input;
        this.decoder = decoder;
        this.filter = new RecordFilter(filter, input.key());
        List<Path> keyAndTime = Stream.concat(input.keyPaths().stream(), input.timePaths().stream())
                .toList();
        List<Path> paths = Stream.of(keyAndTime, filter.fields(), read)
                .flatMap(List::stream)
                .toList();
        reshaper =
                new Reshaper(input.shape().equals(Shape.PLAIN) ? Shape.PLAIN : input.shape(), keyAndTime, this.filter);
        keys = new KeyReader(input.key());
        numericText = new NumericText(input.decimalMark(), keyAndTime, input.nullValues());
        times = input.time() == null ? null : new TimeReader(input.time());
        List<Path> sources = reshaper.sources(paths);
        inMessages = Selection.of(sources);
        inRecords = Selection.of(paths);
        envelopeParts = sources.stream()
                .filter(Path::readsEnvelope)
                .map(path -> path.name(0))
                .collect(Collectors.toUnmodifiableSet());
        unseen = new UnseenFields(paths.stream()
                .filter(path -> read.contains(path) || !this.filter.takesFromKey(path))
                .toList());
    }

    public UnseenFields unseenFields() {
        return unseen;
    }

    /** Whether a driver need bother to fill in {@link Message#headers()}. */
    public boolean readsHeaders() {
        return envelopeParts.contains(Path.HEADERS);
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
            parsed = read(message, decoder.decode(bytes, sample ? Selection.ALL : inMessages), sample, now);
        } catch (Rejected e) {
            parsed = Parsed.rejected(e.rejection());
        }
        // What the filter rules out by its Kafka key need not be readable, such as the "Online" of an MQTT device.
        return parsed.rejections().isEmpty() || !filter.rulesOut(envelope(message)) ? parsed : new Parsed();
    }

    /** For a message that is already parsed, such as a row of a CSV file. */
    public Parsed read(Message message, Value content, long now) {
        boolean sample = unseen.wantsSample();
        return read(message, sample ? content : inMessages.prune(content), sample, now);
    }

    private Parsed read(Message message, Value content, boolean sample, long now) {
        Parsed parsed = new Parsed();
        List<Fields> records = reshaper.records(content, envelope(message), parsed);
        long weight = 0;
        for (int index = 0; index < records.size(); index++) {
            Fields record = records.get(index);
            unseen.observe(record);
            if (sample && index < SAMPLED_RECORDS) {
                unseen.sample(record);
            }
            record = sample ? (Fields) inRecords.prune(record) : record;
            weight += records.size() > 1 ? record.weight() : 0;
            if (weight > MAX_WEIGHT) {
                return Parsed.rejected(new Rejection(
                        Reason.TOO_LARGE,
                        "its records, each with the fields that they share, would take over 512 MiB"));
            }
            Fields fields = withoutNullValues(numericText.asNumbers(record));
            try {
                if (filter.passes(fields)) {
                    parsed.add(reading(message, index, record, fields, now, parsed));
                }
            } catch (Rejected e) {
                parsed.reject(e.rejection());
            }
        }
        return parsed;
    }

    /** The key and the time come from the record as it was before {@code null_values}, so that a device may be called -200. */
    private Reading reading(Message message, int index, Fields record, Fields fields, long now, Parsed parsed)
            throws Rejected {
        if (times == null) {
            throw new IllegalStateException("a roll-up reads rows, not messages");
        }
        KeyReader.Key key = keys.read(record);
        TimeReader.When when = times.read(record, now, parsed.outcome() != Parsed.Outcome.TOMBSTONE);
        if (when.byFallback()) {
            parsed.countFallbackTime();
        }
        return new Reading(
                key.series(),
                key.unquoted(),
                message.moment(when.time(), index),
                when.span(),
                fields,
                when.repeatsAfter(),
                message);
    }

    /** For a roll-up. A row that the filter drops withdraws its earlier revision, which may have passed. */
    public Parsed readRow(
            Message message, SeriesKey source, Interval span, Fields row, boolean estimated, boolean withdrawn) {
        Parsed parsed = new Parsed();
        unseen.observe(row);
        Fields fields = withoutNullValues((Fields) inRecords.prune(row));
        boolean counts = !withdrawn && filter.passes(fields);
        if (!counts && !input.hasSpans()) {
            return parsed;
        }
        long covered = row.get("covered") instanceof Num seconds
                ? Math.min(span.length(), Math.round(seconds.toDouble() * Times.SECOND))
                : span.length();
        try {
            KeyReader.Key key = keys.read(row);
            // Rows of one time are ordered by their series, since the order in which they were sent is chance.
            long rank = new Digest().add(source.bytes()).value() >>> 1;
            Span whole = new Span(span.length(), covered, source, false, estimated);
            Span kept = counts ? whole : whole.withdrawal();
            parsed.add(new Reading(
                    key.series(),
                    key.unquoted(),
                    new Moment(span.start(), rank, message.partition(), message.offset(), 0),
                    input.hasSpans() ? kept : null,
                    counts ? fields : Fields.EMPTY,
                    0,
                    message));
        } catch (Rejected e) {
            if (counts) {
                parsed.reject(e.rejection());
            }
        }
        return parsed;
    }

    /** A tombstone withdraws a record with a span if its Kafka key names that record, as the keys of weir's rows do. */
    private Parsed tombstone(Message message, long now) {
        Parsed parsed = new Parsed();
        parsed.markTombstone();
        if (input.hasSpans() && keyFields(message) instanceof Fields named) {
            Fields record =
                    new Fields.Builder().putAll(named).putAll(envelope(message)).build();
            try {
                Reading old = reading(message, 0, record, Fields.EMPTY, now, parsed);
                Span span = old.span() == null ? null : old.span().withdrawal();
                // Such a key has every field as text, which says nothing of how the records had it.
                parsed.add(new Reading(
                        old.key(),
                        Integer.MAX_VALUE >> 1,
                        old.moment(),
                        span,
                        Fields.EMPTY,
                        old.repeatsAfter(),
                        message));
            } catch (Rejected e) {
                return parsed;
            }
        }
        return parsed;
    }

    private Fields envelope(Message message) {
        if (envelopeParts.isEmpty()) {
            return Fields.EMPTY;
        }
        Fields.Builder envelope = new Fields.Builder();
        byte[] key = message.key();
        for (String part : envelopeParts) {
            Value value = switch (part) {
                case Path.KEY -> key == null ? Value.NULL : new Value.Text(new String(key, StandardCharsets.UTF_8));
                case Path.KEY_FIELDS -> keyFields(message);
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

    private Value keyFields(Message message) {
        try {
            return message.key() == null ? Value.NULL : decoder.decode(message.key(), Selection.ALL);
        } catch (Rejected e) {
            return Value.NULL;
        }
    }

    private Fields withoutNullValues(Fields record) {
        return input.nullValues().isEmpty() ? record : (Fields) blanked(record);
    }

    private Value blanked(Value value) {
        if (value instanceof Fields fields) {
            Fields.Builder members = new Fields.Builder();
            for (int at = 0; at < fields.size(); at++) {
                members.put(fields.name(at), blanked(fields.value(at)));
            }
            return members.build();
        }
        if (value instanceof Value.Items array) {
            List<Value> items = new ArrayList<>();
            array.items().forEach(item -> items.add(blanked(item)));
            return new Value.Items(items);
        }
        for (Value sentinel : input.nullValues()) {
            // A boolean is a number in arithmetic, but a sentinel of 0 does not mean "false".
            if ((value instanceof Value.Bool) == (sentinel instanceof Value.Bool)
                    && Ordering.matches(value, sentinel)) {
                return Value.NULL;
            }
        }
        return value;
    }
}

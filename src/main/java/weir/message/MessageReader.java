package weir.message;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.codec.Digest;
import weir.filter.Filter;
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
    private final Validity validity;
    private final Reshaper reshaper;
    private final EnvelopeReader envelopes;
    private final RecordReader records;
    private final List<Path> read;
    private final Selection inMessages;
    private final Selection inRecords;

    private final boolean readsHeaders;
    private final UnseenFields unseen;

    /** @param read the places that later stages read; {@link Path#ROOT} for all */
    public MessageReader(
            InputSettings input,
            Filter filter,
            Validity validity,
            List<Path> read,
            MessageDecoder decoder,
            @Nullable LookupReader lookups) {
        this.read = read;
        this.validity = validity;
        this.input = input;
        this.decoder = decoder;
        this.filter = new RecordFilter(filter, input.key());
        List<Path> keyAndTime = input.keyAndTimePaths();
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
        List<Path> sources = reshaper.sources(paths);
        inMessages = Selection.of(sources);
        inRecords = Selection.of(paths);
        envelopes = new EnvelopeReader(sources, decoder);
        readsHeaders = envelopes.readsHeaders(input.hasSpans());
        unseen = new UnseenFields(paths.stream()
                .filter(path -> read.contains(path) || !this.filter.takesFromKey(path))
                .toList());
        Path name = reshaper.keptName();
        records = new RecordReader(
                input, this.filter, name == null || read.contains(name) ? null : name, lookups, unseen);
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

    /** For a pipeline that tests no record. Null if it reads more than those numbers, or its input does not allow it. */
    public @Nullable ColumnReader columnReader(List<Path> numbers) {
        return numbers.containsAll(read) ? ColumnReader.of(input, numbers, validity, unseen) : null;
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
            return filter.rulesOut(envelopes.read(message));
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
        Fields envelope = envelopes.read(message);
        if (!sample && content instanceof Fields only && reshaper.leavesAlone(envelope)) {
            unseen.observe(only);
            records.read(message, 0, only, validity, now, parsed);
            return parsed;
        }
        List<Fields> all = reshaper.records(content, envelope, parsed);
        long weight = 0;
        for (int index = 0; index < all.size(); index++) {
            Fields record = all.get(index);
            unseen.observe(record);
            if (sample && index < SAMPLED_RECORDS) {
                unseen.sample(record);
            }
            record = sample || input.shape().takesMembers() ? (Fields) inRecords.prune(record) : record;
            weight += all.size() > 1 ? record.weight() : 0;
            if (weight > MAX_WEIGHT) {
                String detail = "its records, each with the fields that they share, would take over 512 MiB";
                return Parsed.rejected(new Rejection(Reason.TOO_LARGE, detail));
            }
            records.read(message, index, record, validity, now, parsed);
        }
        return parsed;
    }

    /** For a roll-up. A row that the filter drops withdraws its earlier revision, which may have passed. */
    public Parsed readRow(
            Message message, SeriesKey source, Interval span, Fields row, boolean estimated, boolean withdrawn) {
        unseen.observe(row);
        long covered = row.get("covered") instanceof Num seconds
                ? Math.min(span.length(), Math.round(seconds.toDouble() * Times.SECOND))
                : span.length();
        // Rows of one time are ordered by their series, since the order in which they were sent is chance.
        long rank = new Digest().add(source.bytes()).value() >>> 1;
        Moment moment = new Moment(span.start(), rank, message.partition(), message.offset(), 0);
        Span whole = new Span(span.length(), covered, source, false, estimated);
        return records.readRow(message, moment, whole, row, withdrawn ? null : (Fields) inRecords.prune(row), validity);
    }

    /** A tombstone withdraws a record with a span if its Kafka key names that record, as the keys of weir's rows do. */
    private Parsed tombstone(Message message, long now) {
        Parsed parsed = new Parsed();
        parsed.markTombstone();
        try {
            if (input.hasSpans() && envelopes.keyFields(message) instanceof Fields named) {
                Fields record = new Fields.Builder()
                        .putAll(named)
                        .putAll(envelopes.read(message))
                        .build();
                records.withdraw(message, record, now, parsed);
            }
        } catch (Rejected e) {
            return parsed;
        }
        return parsed;
    }
}

package weir.plan;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Function;
import weir.expression.Derived;
import weir.fold.AggregationPlan;
import weir.fold.Derivation;
import weir.json.Selection;
import weir.lineage.RowLineage;
import weir.message.ColumnReader;
import weir.message.Message;
import weir.message.MessageReader;
import weir.message.NoReading;
import weir.message.Parsed;
import weir.message.Reading;
import weir.message.Rejection;
import weir.message.Rejection.Reason;
import weir.row.Row;
import weir.row.TimeStyle;
import weir.sensor.SensorDecoder;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;
import weir.value.Wording;

/** All that happens to a message before it needs its series' state. Thread-safe. */
public final class Intake {
    private final MessageReader reader;
    private final RowLineage rowsRead;
    private final @Nullable SensorDecoder decoder;
    private final @Nullable Derivation stateless;

    /** The names of the key fields, if {@code derive} calls one by a name that it does not have in a record. */
    private final List<String> keyNames;

    private final List<Path> numbersToDerive;
    private final List<Path> numbers;
    private final List<Path> ordered;
    private final boolean holdsValues;
    private final UnseenStates unseenStates;
    private final @Nullable ColumnReader columnReader;

    Intake(MessageReader reader, @Nullable SensorDecoder decoder, PipelineSettings settings, AggregationPlan plan) {
        this.reader = reader;
        rowsRead = plan.lineage().rowsRead();
        this.decoder = decoder;
        holdsValues = plan.holdsUntilNext();
        unseenStates = new UnseenStates(plan.aggregates());
        boolean passesAll = settings.filter().conditions().isEmpty() && settings.invalidWhen() == null;
        boolean addsNothing = settings.lookups() == null
                && decoder == null
                && settings.derive().isEmpty();
        columnReader = passesAll && addsNothing && settings.window() != null && plan.onlySummarises()
                ? reader.columnReader(plan.aggregates().summarised())
                : null;
        Derivation derivation = new Derivation(settings.derive());
        List<Derived> early = plan.merger() == null ? Derived.notLookingBack(settings.derive()) : List.of();
        stateless = early.isEmpty() ? null : new Derivation(early);

        List<Path> renamed = settings.input().keyNames().stream()
                .map(Path::of)
                .filter(name -> derivation.inputs().contains(name)
                        && !settings.input().keyPaths().contains(name))
                .toList();
        renamed.forEach(reader.unseenFields()::markSeen);
        keyNames = renamed.isEmpty() ? List.of() : settings.input().keyNames();
        numbersToDerive = derivation.numericInputs();
        Set<Path> needed = new LinkedHashSet<>(plan.aggregates().needing(Function.Need.NUMBER));
        if (plan.cycles() != null) {
            needed.add(plan.cycles().field());
        }
        if (plan.episodes() != null) {
            needed.addAll(plan.episodes().numericInputs());
        }
        numbers = needed.stream()
                .filter(field -> !plan.statefulDerive().writes(field))
                .toList();
        ordered = plan.aggregates().needing(Function.Need.ORDER).stream()
                .filter(field ->
                        !needed.contains(field) && !plan.statefulDerive().writes(field))
                .distinct()
                .toList();
    }

    public Parsed read(Message message, long now) {
        return checked(reader.read(message, now));
    }

    /** For a message that is already parsed, such as a row of a CSV file. */
    public Parsed read(Message message, Value content, List<Path> badCells, long now) {
        return checked(reader.read(message, content, badCells, now));
    }

    /** Null unless all that the pipeline does is count, add up and rank numbers as messages have them. */
    public @Nullable ColumnReader columnReader() {
        return columnReader;
    }

    /** For a roll-up: a row of the pipeline below it. */
    public Parsed readRow(Message message, Row row, boolean withdrawn) {
        Parsed parsed = checked(reader.readRow(
                message, row.series(), row.time(), row.fields(TimeStyle.ISO), row.estimated(), withdrawn));
        addLineage(parsed, row);
        return parsed;
    }

    private void addLineage(Parsed parsed, Row row) {
        for (Reading reading : parsed.takeReadings()) {
            boolean departs = reading.span() != null && reading.span().isDeparture();
            parsed.add(departs ? reading : reading.with(rowsRead.addTo(reading.fields(), row.lineage())));
        }
        if (parsed.unkeyed() != null) {
            addLineage(parsed.unkeyed(), row);
        }
    }

    /** A sentence for each field or state that the config names and no record has had so far. */
    public List<String> warnings() {
        return Stream.concat(reader.unseenFields().warnings().stream(), unseenStates.warnings())
                .toList();
    }

    /** The parts of a message that the pipeline reads. */
    public Selection selection() {
        return reader.selection();
    }

    public boolean readsHeaders() {
        return reader.readsHeaders();
    }

    private Parsed checked(Parsed parsed) {
        if (decoder != null) {
            decoder.decode(parsed);
        }
        List<Reading> readings = parsed.readings();
        for (int at = 0; at < readings.size(); at++) {
            Reading reading = readings.get(at);
            if (!reading.counts() || reading.isWithdrawal()) {
                continue;
            }
            if (reading.repeatsAfter() == 0) {
                parsed.set(at, reading.with(derived(reading, reading.fields(), reading.time(), parsed)));
            } else {
                Fields first = derived(reading, reading.lookedUp(false), reading.time(), parsed);
                Fields second =
                        derived(reading, reading.lookedUp(true), reading.time() + reading.repeatsAfter(), parsed);
                parsed.set(at, reading.with(first, second));
            }
        }
        if (parsed.unkeyed() != null) {
            checked(parsed.unkeyed());
        }
        return parsed;
    }

    private Fields withKey(Reading reading, Fields record) {
        List<Value> values = reading.key().values(reading.unquoted());
        Fields.Builder key = new Fields.Builder();
        for (int at = 0; at < keyNames.size(); at++) {
            key.put(keyNames.get(at), values.get(at));
        }
        return Derivation.withKey(record, key.build());
    }

    /** With its results, and without the values that aggregates cannot use. */
    private Fields derived(Reading reading, Fields read, long time, Parsed parsed) {
        Fields record =
                withNumbers(keyNames.isEmpty() ? read : withKey(reading, read), numbersToDerive, reading, parsed);
        Fields fields =
                withNumbers(stateless == null ? record : stateless.apply(record, time), numbers, reading, parsed);
        for (int next = 0; next < ordered.size(); next++) {
            Value value = ordered.get(next).in(fields);
            if (value instanceof Fields || (value instanceof Num && value.number() == null)) {
                fields = without(fields, ordered.get(next), "a value with an order", reading, parsed);
            }
        }
        unseenStates.observe(fields);
        return fields;
    }

    private Fields withNumbers(Fields record, List<Path> needed, Reading reading, Parsed parsed) {
        Fields fields = record;
        for (int at = 0; at < needed.size(); at++) {
            Value value = needed.get(at).in(fields);
            if (!value.isNull() && value.number() == null) {
                fields = without(fields, needed.get(at), "a number", reading, parsed);
            }
        }
        return fields;
    }

    /** A rejected value is gone for every function, so that a sum and a count always agree. */
    private Fields without(Fields fields, Path field, String needed, Reading reading, Parsed parsed) {
        parsed.reject(
                new Rejection(
                        Reason.BAD_VALUE,
                        field + " is " + Wording.quote(field.in(fields)) + " where " + needed + " is needed"),
                reading);
        return holdsValues ? NoReading.in(fields).with(field).putInto(field.remove(fields)) : field.remove(fields);
    }
}

package weir.lineage;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Aggregate;
import weir.aggregate.Aggregates;
import weir.aggregate.Call;
import weir.aggregate.Column;
import weir.aggregate.Counter;
import weir.aggregate.Function;
import weir.codec.Decoder;
import weir.codec.Digest;
import weir.codec.Encoder;
import weir.expression.Derived;
import weir.lineage.Definition.Aspect;
import weir.merge.Holds;
import weir.merge.Merger;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;

/**
 * What each figure of one config depends on. A figure is known if every config that took in one of its readings meets its
 * needs. For {@code sum(power)} with {@code power: volts * amps} they are: the same idea of a record, the same {@code
 * null_values}, the same formula, and both inputs parsed.
 *
 * <p>Settings that only decide whether a reading is accepted, such as {@code filter}, are no needs: they apply to each
 * reading as it comes. Thread-safe.
 */
public final class Lineage {
    /** Ends an aggregate fingerprint that has definitions, which those of formats 1 and 2 lack. */
    private static final long FINGERPRINT_END = 0x6C696E6561676533L;

    /** Bounds the caches, since a wildcard can find any number of fields. */
    private static final int MOST_CACHED = 10_000;

    /**
     * The settings that it follows. Those that are plain digests stand for settings that matter only as a whole.
     *
     * @param records of the input's shape, {@code sensors} and {@code duplicates}
     * @param repeatsByField whether {@code duplicates} drops a record for the values that it has
     * @param spans whether records have spans, for which their values hold whatever {@code hold} says
     * @param parsed the places in a record that it keeps
     * @param lookedUp a digest of how each field is found that a lookup adds
     * @param filtered the places that {@code filter} and {@code invalid_when} read
     * @param rowsWithheld of the settings of {@code merge} that hold rows back
     * @param cycles of the drift and the threshold, or of what else moves the edges of rows
     * @param below the lineage of the pipeline that it rolls up
     */
    public record Settings(
            int records,
            int nullValues,
            boolean repeatsByField,
            Holds holds,
            boolean spans,
            List<Path> parsed,
            Map<String, Integer> lookedUp,
            List<Path> filtered,
            List<Derived> derive,
            List<Derived> compute,
            @Nullable Merger merger,
            Aggregates aggregates,
            boolean windowed,
            boolean fills,
            int rowsWithheld,
            @Nullable Counter cycleCounter,
            int cycles,
            @Nullable Lineage below) {}

    private final Settings settings;
    private final Formulas formulas;
    private final RowLineage rowsRead;
    final Fields rowsBelow;
    final Definitions definitions;
    private final Value id;
    private final Map<Call, List<Definition>> needsOfCalls = new ConcurrentHashMap<>();
    private final Map<Path, List<Definition>> needsOfFields = new ConcurrentHashMap<>();
    private final Fields rows;

    public Lineage(Settings settings) {
        this.settings = settings;
        formulas = new Formulas(settings.derive, settings.merger, settings.holds);
        rowsRead = new RowLineage(Stream.concat(settings.parsed.stream(), settings.filtered.stream())
                .toList());
        rowsBelow = settings.below == null
                ? Fields.EMPTY
                : rowsRead.narrowed(settings.below.withComputed(settings.below.rows));
        definitions = define();
        id = Num.of(definitions.id());
        rows = describeRows();
    }

    private Definitions define() {
        List<Definition> all = new ArrayList<>(RowLineage.definitions(rowsBelow));
        all.add(new Definition(Aspect.RECORDS, Path.ROOT, settings.records));
        all.add(new Definition(Aspect.NULL_VALUES, Path.ROOT, settings.nullValues));
        Holds holds = settings.spans ? Holds.of(0) : settings.holds;
        Digest usualHold = new Digest().add(holds.at(Path.ROOT).length());
        all.add(new Definition(Aspect.HOLD, Path.ROOT, (int) usualHold.value()));
        holds.named().forEach((field, hold) -> all.add(spelled(Aspect.HOLD, field, hold)));
        all.add(new Definition(Aspect.CYCLES, Path.ROOT, settings.cycles));
        settings.parsed.forEach(field -> all.add(parsed(field)));
        settings.lookedUp.keySet().forEach(name -> all.add(parsed(Path.of(name))));
        formulas.all.forEach(one -> all.add(new Definition(Aspect.DERIVED, one.output(), one.digest())));
        Merger merger = settings.merger;
        if (merger == null) {
            formulas.all.forEach(one -> all.add(new Definition(Aspect.COMPETING, Path.ROOT, one.digest())));
        } else {
            merger.fields().forEach(field -> all.add(merged(field)));
            merger.trigger().forEach(field -> all.add(spelled(Aspect.TRIGGER, field, field)));
            formulas.all.forEach(one -> one.inputs().forEach(input -> all.add(deriveInput(input))));
        }
        settings.aggregates.columns().forEach(column -> all.addAll(tracking(column.call())));
        if (settings.cycleCounter != null) {
            all.addAll(tracking(settings.cycleCounter.increase()));
        }
        return new Definitions(all);
    }

    private Definition parsed(Path field) {
        return new Definition(
                Aspect.PARSED, field, field.depth() == 0 ? 0 : settings.lookedUp.getOrDefault(field.name(0), 0));
    }

    private static Definition spelled(Aspect aspect, Path field, Object setting) {
        return new Definition(aspect, field, digest(setting.toString(), List.of()));
    }

    /** An item of an array has a place of its own in a row, and not one within its array's. */
    private static Definition merged(Path field) {
        return new Definition(Aspect.MERGED, field, field.equals(field.inRow()) ? 0 : field.depth());
    }

    private static Definition deriveInput(Path field) {
        return new Definition(Aspect.DERIVE_INPUT, field, field.depth());
    }

    /** What the timeline keeps for the call. The depth tells a wildcard's fields from those further down. */
    private static List<Definition> tracking(Call call) {
        int depth = call.input().depth() + (call.wildcard() ? 1 : 0);
        return switch (call.function().feed()) {
            case READINGS -> List.of();
            case HELD_VALUES -> List.of(new Definition(Aspect.HELD, call.input(), depth));
            case VERDICTS ->
                List.of(new Definition(Aspect.COUNTER, call.input(), (int)
                        new Digest().add(depth).add(Counter.wrapOf(call)).value()));
        };
    }

    /** What a config must define alike for the aggregate to be known. */
    public List<Definition> needs(Call call) {
        return cached(needsOfCalls, call, () -> findNeeds(call));
    }

    private static <K> List<Definition> cached(Map<K, List<Definition>> cache, K key, Supplier<List<Definition>> find) {
        List<Definition> known = cache.get(key);
        if (known != null) {
            return known;
        }
        return cache.size() < MOST_CACHED ? cache.computeIfAbsent(key, absent -> find.get()) : find.get();
    }

    private List<Definition> findNeeds(Call call) {
        Set<Definition> needs = new LinkedHashSet<>(ofRecords());
        fieldsOf(call).forEach(field -> needs.addAll(ofResult(field)));
        needs.addAll(tracking(call));
        if (settings.repeatsByField && fieldsOf(call).isEmpty()) {
            needs.add(definitions.of(Aspect.COMPETING, Path.ROOT));
        }
        if (call.function().feed() == Function.Feed.HELD_VALUES) {
            needs.add(definitions.of(Aspect.HOLD, call.input()));
        }
        return List.copyOf(needs);
    }

    public List<Definition> needs(Counter counter) {
        return needs(counter.increase());
    }

    /** The fields that the call reads. */
    public static List<Path> fieldsOf(Call call) {
        Path input = call.wildcard() || call.input().depth() > 0 ? call.input() : null;
        return Stream.of(input, call.weight()).filter(Objects::nonNull).toList();
    }

    /** The inputs of a {@code derive} after {@code merge} that may reach the aggregate from earlier windows. */
    public List<Path> carriedInto(Call call) {
        return fieldsOf(call).stream()
                .flatMap(field -> formulas.carriedInto(field).stream())
                .toList();
    }

    /** The fields of a record from which the field comes. */
    public Set<Path> inputsOf(Path field) {
        return formulas.inputsOf(field);
    }

    /** The needs of the last value of an input that {@link #carriedInto} lists. */
    public List<Definition> needsOfInput(Path field) {
        return plus(ofReading(field), deriveInput(field));
    }

    /** The needs of a merged field's value. */
    public List<Definition> needsOfMerged(Path field) {
        return cached(needsOfFields, field, () -> plus(ofReading(field), merged(field)));
    }

    /** The needs of knowing whether a window had a record that triggers. */
    public List<Definition> needsOfTrigger() {
        List<Definition> needs = plus(List.of(), definitions.of(Aspect.TRIGGER, Path.ROOT));
        if (settings.merger != null) {
            settings.merger.trigger().forEach(field -> needs.addAll(ofReading(field)));
        }
        return needs;
    }

    /** The needs of knowing where cycles begin and end. */
    public List<Definition> needsOfCycles(Counter counter) {
        return plus(needs(counter), definitions.of(Aspect.CYCLES, Path.ROOT));
    }

    /** The needs of a field after {@code derive}, as aggregates see it. */
    private List<Definition> ofResult(Path field) {
        List<Definition> needs = plus(ofRecords(), definitions.of(Aspect.DERIVED, field));
        formulas.inputsOf(field).forEach(input -> needs.addAll(ofReading(input)));
        return needs;
    }

    private List<Definition> ofReading(Path field) {
        List<Definition> needs = ofRecords();
        needs.add(definitions.of(Aspect.NULL_VALUES, Path.ROOT));
        needs.add(definitions.of(Aspect.ROW_BELOW, field));
        needs.add(parsed(field));
        return needs;
    }

    private List<Definition> ofRecords() {
        List<Definition> needs = plus(List.of(), definitions.of(Aspect.RECORDS, Path.ROOT));
        if (settings.repeatsByField) {
            needs.add(definitions.of(Aspect.NULL_VALUES, Path.ROOT));
        }
        settings.filtered.forEach(field -> needs.add(definitions.of(Aspect.ROW_BELOW, field)));
        return needs;
    }

    private static List<Definition> plus(List<Definition> some, Definition more) {
        List<Definition> all = new ArrayList<>(some);
        all.add(more);
        return all;
    }

    private Fields describeRows() {
        Fields described = Fields.EMPTY;
        // A roll-up may add up rows, so it also matters which rows exist. Filled rows have only held values.
        String edges = " of rows " + settings.rowsWithheld + " in cycles " + settings.cycles;
        String filled = edges + (settings.fills ? " filled" : "");
        for (Column column : settings.aggregates.columns()) {
            Aggregate aggregate = column.aggregate();
            boolean isHeld = aggregate.call().function().feed() == Function.Feed.HELD_VALUES;
            String meaning = aggregate.output() + ": " + aggregate.call() + (isHeld ? filled : edges);
            described = RowLineage.with(described, aggregate.place(), digest(meaning, needs(aggregate.call())));
        }
        Merger merger = settings.merger;
        if (merger == null && settings.windowed) {
            return described;
        }

        for (Path field : merger == null ? List.of(Path.ROOT) : merger.fields()) {
            described = RowLineage.with(
                    described, field.inRow(), digest(field + held(List.of(field), filled), ofReading(field)));
        }
        for (Formulas.Formula formula : formulas.all) {
            String held = held(formula.inputs().isEmpty() ? List.of(formula.output()) : formula.inputs(), filled);
            described = RowLineage.with(described, formula.output(), digest(held, ofResult(formula.output())));
        }
        return described;
    }

    private String held(Collection<Path> fields, String filled) {
        Merger merger = settings.merger;
        return merger == null ? "as read" : "held for " + merger.holds().describe(fields) + filled;
    }

    private static int digest(String text, List<Definition> needs) {
        return (int) new Digest().add(text).add(new Definitions(needs).id()).value();
    }

    /** The lineage of a row, with that of each result of {@code compute}: its formula, and the lineage of what that reads. */
    public Fields withComputed(Fields ofRow) {
        Fields described = ofRow;
        for (Derived entry : settings.compute) {
            Fields inputs = new RowLineage(entry.expression().inputs()).narrowed(described);
            described = RowLineage.with(
                    described, entry.output(), digest(entry.expression().toString(), RowLineage.definitions(inputs)));
        }
        return described;
    }

    /** The {@link RowLineage} of its rows before {@code compute}, where every figure is known. */
    public Fields rows() {
        return rows;
    }

    /** For a record that is a row of its own: the places that the mismatching configs fill differently. */
    public List<Path> passedOn(Mismatches mismatches) {
        return Stream.concat(derived().stream(), Stream.of(Path.ROOT))
                .filter(place -> mismatches.affect(ofResult(place)))
                .toList();
    }

    /** The figures that {@code derive} gives. */
    public List<Path> derived() {
        return settings.derive.stream().map(Derived::output).toList();
    }

    public boolean rollsUp() {
        return settings.below != null;
    }

    public RowLineage rowsRead() {
        return rowsRead;
    }

    /** Names the config in a {@link Provenance}. */
    public Value id() {
        return id;
    }

    /** Sent with readings that another task may take in: the labels of the aggregates, and then the definitions. */
    public byte[] aggregateFingerprint() {
        byte[] aggregates = settings.aggregates.labels();
        return new Encoder()
                .raw(aggregates)
                .raw(definitions.write(new Encoder()).toBytes())
                .fixed(aggregates.length)
                .fixed(FINGERPRINT_END)
                .toBytes();
    }

    static @Nullable Definitions definitionsIn(byte[] fingerprint) {
        int end = fingerprint.length - 2 * Long.BYTES;
        ByteBuffer buffer = ByteBuffer.wrap(fingerprint);
        if (end < 0 || buffer.getLong(end + Long.BYTES) != FINGERPRINT_END) {
            return null;
        }
        Decoder in = new Decoder(fingerprint);
        in.raw((int) Math.max(0, Math.min(buffer.getLong(end), end)));
        return Definitions.read(in);
    }
}

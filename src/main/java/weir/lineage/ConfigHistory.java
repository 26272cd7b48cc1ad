package weir.lineage;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.UnreadableState;
import weir.lineage.Definition.Aspect;
import weir.lineage.Mismatches.Mismatch;
import weir.store.Store;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/**
 * The configs that have run on one store, and those whose readings have reached it from other instances. State of formats
 * 1 and 2 is taken to be that of the first.
 */
public final class ConfigHistory {
    private final Store store;
    private final byte[] key;
    private final Lineage current;
    private final Map<Value, Definitions> configs = new LinkedHashMap<>();

    /** The ids of the configs that have run, with a new entry for each change. */
    private final List<Value> runs = new ArrayList<>();

    private boolean changed;
    private byte[] lastFingerprint = {};
    private Value lastConfig = Provenance.UNNAMED;

    public ConfigHistory(Store store, byte[] key, Lineage current) {
        this.store = store;
        this.key = key;
        this.current = current;
        Decoder stored = store.open(key);
        if (stored != null) {
            read(stored);
        }
        configs.put(current.id(), current.definitions);
        if (runs.isEmpty() || !runs.get(run()).equals(current.id())) {
            runs.add(current.id());
            changed = true;
        }
    }

    /** Whether the store has only ever known one config. */
    public boolean isUniform() {
        return configs.size() == 1;
    }

    /** How often the config has changed. */
    public int run() {
        return runs.size() - 1;
    }

    /** The configs from that run on, but for the one that runs now. Any of them may have had readings up to the time. */
    public Provenance since(int run, long until) {
        Provenance provenance = Provenance.NONE;
        for (int at = run; at < run(); at++) {
            provenance = provenance.with(runs.get(at), until);
        }
        return provenance;
    }

    /** The config that parsed a reading, by its {@link Lineage#aggregateFingerprint}. */
    public Value configOf(byte[] fingerprint) {
        if (!Arrays.equals(fingerprint, lastFingerprint)) {
            Definitions definitions = Lineage.definitionsIn(fingerprint);
            lastFingerprint = fingerprint;
            lastConfig = definitions == null ? Provenance.UNNAMED : Num.of(definitions.id());
            changed |= definitions != null && configs.put(lastConfig, definitions) == null;
        }
        return lastConfig;
    }

    public boolean merges(Value config) {
        Definitions definitions = configs.get(named(config));
        return definitions != null && definitions.merge();
    }

    /** Whether one of the configs kept no carry-over from its expired windows. */
    public boolean hasOneThatCarriedNothing() {
        return configs.values().stream()
                .anyMatch(config ->
                        config.all().stream().noneMatch(one -> one.aspect().tracks() && one.aspect() != Aspect.PARSED));
    }

    /** Whether another config than the one that runs has a part in that state. */
    public boolean predatesChange(Provenance provenance) {
        return !isUniform()
                && provenance.sources().stream()
                        .map(Provenance.Contribution::config)
                        .anyMatch(config ->
                                config instanceof Num && !named(config).equals(current.id()));
    }

    public Mismatches mismatches(Provenance provenance) {
        List<Mismatch> found = null;
        for (Provenance.Contribution source : provenance.sources()) {
            Predicate<Definition> meets = source.until() == Provenance.NO_READING ? null : other(source.config());
            if (meets != null) {
                found = found == null ? new ArrayList<>(2) : found;
                found.add(new Mismatch(meets, source.until()));
            }
        }
        return found == null ? Mismatches.NONE : new Mismatches(found);
    }

    /**
     * Which definitions the config meets; null for the current one. Needs of the rows below a roll-up are met only by
     * those rows' lineage.
     */
    private @Nullable Predicate<Definition> other(Value config) {
        if (config instanceof Fields rows) {
            return rows.equals(current.rowsBelow) ? null : asRows(new Definitions(RowLineage.definitions(rows)));
        }
        Value id = named(config);
        if (id.equals(current.id())) {
            return null;
        }
        Definitions definitions = configs.get(id);
        if (definitions == null) {
            return need -> false;
        }
        return config.equals(Provenance.UNNAMED_ROWS)
                ? asRows(definitions)
                : need -> need.aspect() == Aspect.ROW_BELOW || definitions.meet(need);
    }

    private static Predicate<Definition> asRows(Definitions definitions) {
        return need -> need.aspect() != Aspect.ROW_BELOW || definitions.meet(need);
    }

    private Value named(Value config) {
        return config.equals(Provenance.UNNAMED) || config.equals(Provenance.UNNAMED_ROWS) ? runs.get(0) : config;
    }

    public void flush() {
        if (changed) {
            Encoder out = Encoder.extended(256).list(configs.values(), Definitions::write);
            store.put(key, out.value(new Value.Items(runs)).toBytes());
            changed = false;
        }
    }

    private void read(Decoder in) {
        in.list(Definitions::read).forEach(config -> configs.put(Num.of(config.id()), config));
        if (!(in.value() instanceof Value.Items ids)) {
            throw new UnreadableState("the list of configs is missing");
        }
        runs.addAll(ids.items());
    }
}

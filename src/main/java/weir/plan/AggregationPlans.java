package weir.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Aggregates;
import weir.aggregate.Counter;
import weir.aggregate.Function;
import weir.counter.CycleSettings;
import weir.expression.Derived;
import weir.fold.AggregationPlan;
import weir.fold.Derivation;
import weir.lineage.Lineage;
import weir.lookup.Lookup;
import weir.lookup.Lookups;
import weir.merge.Holds;
import weir.merge.MergeSettings;
import weir.merge.Merger;
import weir.merge.OwnFields;
import weir.message.InputSettings;
import weir.message.InputSettings.Duplicates;
import weir.sensor.SensorSettings;
import weir.value.Path;
import weir.window.EpisodeSettings;

/** Makes a pipeline's {@link AggregationPlan} from its settings. */
final class AggregationPlans {
    private AggregationPlans() {}

    /** @param all the config's pipelines, among which are those that it rolls up */
    static AggregationPlan of(PipelineSettings settings, List<PipelineSettings> all) {
        InputSettings input = settings.input();
        OwnFields ownFields = new OwnFields(input.wholeKeyPaths(), input.timePaths());
        Holds holds = settings.holds();
        Merger merger = settings.merge() == null ? null : new Merger(settings.merge(), ownFields, holds);
        Aggregates aggregates = new Aggregates(settings.allAggregates(), input.wholeKeyPaths(), input.timePaths());
        Derivation derivation = new Derivation(settings.derive());
        List<Path> read = fieldsRead(settings, aggregates, merger, derivation);
        CycleSettings cycles = settings.cycles();
        Counter cycleCounter = cycles == null ? null : aggregates.counterAt(cycles.field());
        PipelineSettings below = settings.below(all);
        Lineage lineage = new Lineage(new Lineage.Settings(
                digestOfRecords(settings),
                (int) Fingerprint.inAnyOrder(input.nullValues()),
                !input.hasSpans() && input.duplicates() != Duplicates.KEEP,
                holds,
                input.hasSpans(),
                read,
                digestsOfLookups(settings.lookups()),
                below == null ? List.of() : settings.tested(),
                settings.derive(),
                settings.formulas(),
                merger,
                aggregates,
                settings.window() != null,
                settings.fills(),
                digestOfRowsWithheld(settings.merge()),
                cycleCounter,
                (int) Fingerprint.of(cycles == null ? settings.episodes() : cycles),
                below == null ? null : of(below, all).lineage()));
        return new AggregationPlan(
                aggregates,
                merger,
                merger == null ? new Derivation(Derived.lookingBack(settings.derive())) : derivation,
                ownFields,
                input.duplicates(),
                input.hasSpans(),
                holds,
                settings.fills(),
                read,
                cycles,
                cycleCounter,
                unread(input, read),
                settings.uses(Function.Feed.VERDICTS) || cycles != null,
                settings.uses(Function.Feed.HELD_VALUES)
                        || (settings.fills() && holds.anyOnChange() && !input.hasSpans()),
                Objects.requireNonNullElse(settings.counters(), Map.of()),
                settings.forget().longest(),
                combinesSeries(settings, below),
                settings.slides(),
                lineage,
                settings.episodes());
    }

    private static boolean combinesSeries(PipelineSettings settings, @Nullable PipelineSettings below) {
        if (below == null || settings.window() == null || !settings.input().hasSpans()) {
            return false;
        }
        List<Path> kept = settings.input().wholeKeyPaths();
        Lookups lookups = settings.lookups();
        return !below.keyNames().stream()
                .map(Path::of)
                .allMatch(name -> kept.contains(name) && (lookups == null || !lookups.adds(name)));
    }

    /** It is stored, so it names its parts one by one. Records with spans replace each other unless they are dropped. */
    private static int digestOfRecords(PipelineSettings settings) {
        InputSettings input = settings.input();
        SensorSettings sensors = settings.sensors();
        boolean replaces = input.hasSpans() && input.duplicates() == Duplicates.KEEP;
        return (int) Fingerprint.of(Arrays.asList(
                input.shape(),
                replaces ? Duplicates.REPLACE : input.duplicates(),
                sensors == null ? null : List.of(sensors.device(), sensors.name(), sensors.value())));
    }

    /** By the name of each field that they add. What a table holds, and where it is kept, do not count. */
    private static Map<String, Integer> digestsOfLookups(@Nullable Lookups lookups) {
        Map<String, Integer> digests = new HashMap<>();
        for (Lookup lookup : lookups == null ? List.<Lookup>of() : lookups.all()) {
            List<Integer> inputs = lookup.inputs().stream()
                    .map(input -> digests.getOrDefault(input.name(0), 0))
                    .toList();
            String since = lookup.since() == null ? null : lookup.since().name();
            for (Lookup.Added added : lookup.add()) {
                digests.put(
                        added.name(),
                        (int) Fingerprint.of(Arrays.asList(added.column(), lookup.match(), inputs, since)) | 1);
            }
        }
        return digests;
    }

    private static int digestOfRowsWithheld(@Nullable MergeSettings merge) {
        if (merge == null) {
            return 0;
        }
        long awaited = merge.complete() ? Fingerprint.of(merge.fields()) : 0;
        return (int) (Fingerprint.inAnyOrder(merge.trigger()) + Fingerprint.of(merge.within()) + awaited);
    }

    private static List<Path> fieldsRead(
            PipelineSettings settings, Aggregates aggregates, @Nullable Merger merger, Derivation derivation) {
        List<Path> read = new ArrayList<>(aggregates.inputs());
        if (settings.cycles() != null) {
            read.add(settings.cycles().field());
        }
        EpisodeSettings episodes = settings.episodes();
        if (episodes != null) {
            read.addAll(episodes.inputs());
        }
        if (merger != null) {
            read.addAll(merger.inputs());
        } else if (settings.window() == null) {
            read.add(Path.ROOT);
        }
        read.removeIf(derivation::writes);
        read.addAll(derivation.inputs());
        if (settings.sensors() != null) {
            read.add(settings.sensors().value());
        }
        return read.stream().distinct().toList();
    }

    private static List<String> unread(InputSettings input, List<Path> read) {
        return Stream.concat(input.wholeKeyPaths().stream(), input.timePaths().stream())
                .filter(path -> path.depth() == 1 && read.stream().noneMatch(path::overlaps))
                .map(path -> path.name(0))
                .toList();
    }
}

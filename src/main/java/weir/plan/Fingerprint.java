package weir.plan;

import com.google.re2j.Pattern;
import java.lang.reflect.RecordComponent;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weir.codec.Digest;
import weir.expression.Expression;
import weir.filter.Condition;
import weir.row.TimeStyle;
import weir.time.TimeFormat;
import weir.value.Path;
import weir.value.Value;

/**
 * A digest of settings that is the same in every process. It walks the components of their records, so a setting that is
 * added counts unless it is listed here, and one of a type that has no stable text is an error.
 */
final class Fingerprint {
    /** They decide when, where and for how long there are rows, or where and how a machine keeps a file or a message. */
    private static final Set<String> NO_BEARING = Set.of(
            "PipelineSettings.name",
            "PipelineSettings.archive",
            "PipelineSettings.rollsUpEstimates",
            "InputSettings.encoding",
            "InputSettings.format",
            "WindowSettings.grace",
            "WindowSettings.corrections",
            "OutputSettings.topic",
            "OutputSettings.format",
            "TableSource.file",
            "Sources.catalog",
            "Sources.objects",
            "Sources.descriptions");

    /** Lists whose order means nothing. */
    private static final Set<String> UNORDERED = Set.of(
            "PipelineSettings.aggregates",
            "InputSettings.topics",
            "InputSettings.nullValues",
            "Filter.conditions",
            "FieldHolds.onChange",
            "MergeSettings.trigger");

    /** Their text says all about them. */
    private static final List<Class<?>> SPELLED = List.of(
            String.class,
            Number.class,
            Boolean.class,
            Enum.class,
            Path.class,
            Pattern.class,
            TimeFormat.class,
            TimeStyle.class,
            Condition.class,
            Expression.class);

    private Fingerprint() {}

    /** Of the pipeline and of those that it rolls up, whose {@code output} it never sees. */
    static long ofFigures(PipelineSettings settings, List<PipelineSettings> all) {
        PipelineSettings below = settings.below(all);
        return new Digest()
                .add(ofRecord(settings, Set.of("PipelineSettings.output")))
                .add(below == null ? 0 : ofFigures(below, all))
                .value();
    }

    static long of(@Nullable Object setting) {
        if (setting == null) {
            return 0;
        }
        Digest digest = new Digest();
        if (SPELLED.stream().anyMatch(type -> type.isInstance(setting))) {
            digest.add(setting.toString());
        } else if (setting instanceof Value value) {
            digest.add(value);
        } else if (setting instanceof ZoneId zone) {
            digest.add(zone.normalized().getId());
        } else if (setting instanceof List<?> list) {
            list.forEach(item -> digest.add(of(item)));
        } else if (setting instanceof Map<?, ?> map) {
            digest.add(inAnyOrder(map.entrySet()));
        } else if (setting instanceof Map.Entry<?, ?> entry) {
            digest.add(of(entry.getKey())).add(of(entry.getValue()));
        } else if (setting instanceof Record record) {
            digest.add(ofRecord(record, Set.of()));
        } else {
            throw new IllegalArgumentException("no fingerprint is defined for " + setting.getClass());
        }
        return digest.value();
    }

    static long inAnyOrder(Collection<?> items) {
        return items.stream().mapToLong(Fingerprint::of).sum();
    }

    /** What is not set does not count, so a release that only adds a setting keeps every fingerprint. */
    private static long ofRecord(Record record, Set<String> leftOut) {
        Digest digest = new Digest();
        for (RecordComponent component : record.getClass().getRecordComponents()) {
            String name = record.getClass().getSimpleName() + "." + component.getName();
            Object value = NO_BEARING.contains(name) || leftOut.contains(name) ? null : valueOf(component, record);
            if (value != null) {
                digest.add(component.getName())
                        .add(value instanceof List<?> list && UNORDERED.contains(name) ? inAnyOrder(list) : of(value));
            }
        }
        return digest.value();
    }

    private static @Nullable Object valueOf(RecordComponent component, Record record) {
        try {
            return component.getAccessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot read " + component, e);
        }
    }
}

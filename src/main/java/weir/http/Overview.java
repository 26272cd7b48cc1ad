package weir.http;

import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.UnreadableState;
import weir.config.QueryFile;
import weir.filter.Ordering;
import weir.kafka.runtime.Service;
import weir.message.TimeSettings;
import weir.plan.Pipeline;
import weir.plan.PipelineSettings;
import weir.query.Answer;
import weir.query.Schema;
import weir.query.Unavailable;
import weir.row.OutputSettings;
import weir.row.TimeFigures;
import weir.time.CalendarDuration;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.UserError;
import weir.value.Value;
import weir.window.WindowSettings;

/** Describes the pipelines, with counts summed over all instances that answer. */
record Overview(Service service, Peers peers) {
    static final String PATH = "/internal/status";
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    /** This instance's figures by pipeline, for another's {@link #all}. */
    byte[] own() {
        String id = service.settings().applicationId();
        return Encoder.versioned().text(id).value(service.statistics()).toBytes();
    }

    Fields all() {
        List<Peers.PendingCall> calls = service.addresses().stream()
                .filter(address -> !address.equals(service.address()))
                .map(address -> peers.call(address, PATH, new byte[0]))
                .toList();
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        List<Fields> instances = new ArrayList<>(List.of(service.statistics()));
        List<String> silent = new ArrayList<>();
        for (Peers.PendingCall call : calls) {
            try {
                Decoder in = Decoder.versioned(call.answer(deadline - System.nanoTime()));
                if (in.text().equals(service.settings().applicationId())) {
                    instances.add(in.fields());
                    continue;
                }
            } catch (Unavailable | UserError | UnreadableState e) {
                call.response().cancel(true);
            }
            silent.add(call.address());
        }
        List<PipelineSettings> pipelines = service.settings().pipelines();
        return new Fields.Builder()
                .put("pipelines", Value.Items.of(pipelines, pipeline -> describe(pipeline, instances, silent)))
                .put("instances", Num.of(1L + calls.size()))
                .put("unreachable", Answer.texts(silent))
                .build();
    }

    private Fields describe(PipelineSettings pipeline, List<Fields> instances, List<String> silent) {
        List<Fields> reports = instances.stream()
                .map(instance -> instance.get(pipeline.name()))
                .filter(Fields.class::isInstance)
                .map(Fields.class::cast)
                .toList();
        Optional<String> problem = reports.stream()
                .filter(report -> report.get("ready") != Value.Bool.TRUE)
                .map(report -> report.get("detail").text())
                .findFirst()
                .or(() -> silent.stream().findFirst().map(first -> "the instance at " + first + " is out of reach"));
        Value lag = each(reports, "lag_seconds").max(Ordering::compare).orElse(Value.NULL);
        Schema schema = QueryFile.schemaOf(pipeline);
        WindowSettings window = pipeline.window();
        ZoneId zone = zone(pipeline);
        TimeFigures timeFigures =
                Pipeline.timeFigures(pipeline, service.settings().pipelines());
        return new Fields.Builder()
                .put("name", text(pipeline.name()))
                .put("stages", Answer.texts(stages(pipeline)))
                .put("topics", Answer.texts(pipeline.input().topics()))
                .put("rolls_up", text(pipeline.input().pipeline()))
                .put("output_topic", text(pipeline.output().topic()))
                .put("key", Answer.texts(schema.keyNames()))
                .put("columns", Value.Items.of(schema.columns(), Overview::text))
                .put("own_columns", ColumnRoles.own(schema))
                .put("figures", ColumnRoles.figures(schema))
                .put("time_columns", ColumnRoles.times(schema, timeFigures))
                .put("has_spans", Value.Bool.of(pipeline.hasWindowedRows()))
                .put("has_episodes", Value.Bool.of(pipeline.hasEpisodes()))
                .put(
                        "guardable",
                        Value.Bool.of(pipeline.hasWindowedRows() && !pipeline.hasEpisodes() && !pipeline.slides()))
                .put("span", text(schema.usualSpan()))
                .put("every", text(window == null ? null : window.every()))
                .put("offset", text(offset(pipeline)))
                .put("zone", text(zone.equals(ZoneOffset.UTC) ? "UTC" : zone))
                .put("grace_seconds", Times.seconds(grace(pipeline)))
                .put("retention", text(pipeline.archive()))
                .put("ready", Value.Bool.of(problem.isEmpty()))
                .put("detail", text(problem.orElse("running")))
                .put("lag_seconds", lag)
                .put("reading_delay_seconds", readingDelay(pipeline))
                .put(
                        "lost",
                        each(reports, "lost")
                                .filter(Value.Items.class::isInstance)
                                .findFirst()
                                .orElse(Value.NULL))
                .put("counts", each(reports, "counts").reduce(Overview::sum).orElse(Fields.EMPTY))
                .build();
    }

    /** The zone in which people think of its rows. That of {@code output} stands in for UTC, unless its days would cut rows. */
    private ZoneId zone(PipelineSettings pipeline) {
        ZoneId calendar = calendar(pipeline).normalized();
        CalendarDuration span = QueryFile.schemaOf(pipeline).usualSpan();
        boolean fitsAnyDay = span == null || span.longest() <= Times.HOUR;
        return calendar.equals(ZoneOffset.UTC) && fitsAnyDay
                ? pipeline.output().timeStyle().zone()
                : calendar;
    }

    private ZoneId calendar(PipelineSettings pipeline) {
        if (pipeline.window() != null) {
            return pipeline.window().zone();
        }
        PipelineSettings below = service.settings().below(pipeline);
        TimeSettings time = pipeline.input().time();
        return below != null ? calendar(below) : time != null ? time.zone() : TimeSettings.DEFAULT_ZONE;
    }

    /** The least offset that gives the edges of its windows, or of those whose rows it passes on. */
    private @Nullable CalendarDuration offset(PipelineSettings pipeline) {
        WindowSettings window = pipeline.window();
        if (window == null) {
            PipelineSettings below = service.settings().below(pipeline);
            return below == null ? null : offset(below);
        }
        if (pipeline.hasEpisodes()) {
            return null;
        }
        CalendarDuration step = window.step();
        CalendarDuration offset = window.offset();
        return step.months() > 0
                ? new CalendarDuration(offset.months() % step.months(), offset.micros())
                : CalendarDuration.of(offset.micros() % step.micros());
    }

    /** How long after its end a row may wait for input, with the waits of the pipelines below it. */
    private long grace(PipelineSettings pipeline) {
        PipelineSettings below = service.settings().below(pipeline);
        long wait = below == null ? 0 : grace(below);
        WindowSettings window = pipeline.window();
        if (window == null) {
            return wait;
        }
        long drift = pipeline.cycles() == null ? 0 : pipeline.cycles().driftOrDefault(window.size());
        return wait + window.graceOrDefault() + drift;
    }

    /**
     * How old the newest reading of a live series may be. A span is dated at its start and comes after its end, and in a
     * roll-up it stays the newest until the next has been sent. Null above episodes, which come at no regular times.
     */
    private Value readingDelay(PipelineSettings pipeline) {
        PipelineSettings below = service.settings().below(pipeline);
        long delay = below == null ? 0 : grace(below);
        long step = 0;
        for (PipelineSettings stage : service.settings().chainTo(pipeline)) {
            TimeSettings time = stage.input().time();
            if (stage.input().pipeline() == null && time != null && time.interval() != null) {
                delay += time.interval().longest();
            }
            WindowSettings window = stage.name().equals(pipeline.name()) ? null : stage.window();
            if (window != null && stage.hasEpisodes()) {
                return Value.NULL;
            } else if (window != null) {
                delay += window.size().longest();
                step = window.step().longest();
            }
        }
        return Num.of((delay + step) / Times.SECOND);
    }

    private static Stream<Value> each(List<Fields> reports, String member) {
        return reports.stream().map(report -> report.get(member));
    }

    private static Value sum(Value left, Value right) {
        if (left instanceof Fields mine && right instanceof Fields theirs) {
            Fields.Builder both = new Fields.Builder();
            mine.forEach((name, value) -> both.put(name, sum(value, theirs.get(name))));
            return both.build();
        }
        return left instanceof Num.Whole one && right instanceof Num.Whole other
                ? Num.of(one.value() + other.value())
                : left;
    }

    private static List<String> stages(PipelineSettings pipeline) {
        Map<String, Boolean> stages = new LinkedHashMap<>();
        stages.put("input", true);
        stages.put("lookup", pipeline.lookups() != null);
        stages.put("filter", !pipeline.filter().conditions().isEmpty());
        stages.put("sensors", pipeline.sensors() != null);
        stages.put("merge", pipeline.merge() != null);
        stages.put("derive", !pipeline.derive().isEmpty());
        stages.put("window", pipeline.window() != null);
        stages.put("cycles", pipeline.cycles() != null);
        stages.put("aggregates", !pipeline.allAggregates().isEmpty());
        stages.put("compute", pipeline.compute() != null);
        stages.put("output", !pipeline.output().equals(OutputSettings.DEFAULT));
        stages.put("archive", pipeline.archive() != null);
        return stages.keySet().stream().filter(stages::get).toList();
    }

    private static Value text(@Nullable Object setting) {
        return setting == null ? Value.NULL : new Value.Text(setting.toString());
    }
}

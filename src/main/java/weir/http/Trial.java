package weir.http;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.engine.EmitStrategy;
import weir.engine.Engine;
import weir.engine.OperatorContext;
import weir.engine.Sink;
import weir.engine.operators.Operators;
import weir.message.Message;
import weir.message.Parsed;
import weir.message.Reading;
import weir.message.Rejection;
import weir.plan.Pipeline;
import weir.plan.PipelineSettings;
import weir.query.Answer;
import weir.row.Row;
import weir.table.Columns;
import weir.table.Entries;
import weir.table.FileEntry;
import weir.value.Fields;
import weir.value.Num;
import weir.value.UserError;
import weir.value.Value;

/** Runs a config's last pipeline over pasted messages, on the heap alone and with an empty environment. */
final class Trial {
    private static final String CONFIG = "config";
    private static final String MESSAGES = "messages";

    private record Sent(Row row, Fields shown) {}

    private final TrialLimits limits;
    private final boolean stream;
    private final long now;
    private final Map<Parsed.Outcome, Long> outcomes = new EnumMap<>(Parsed.Outcome.class);
    private final List<Sent> sent = new ArrayList<>();
    private final List<Value> rejections = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    /** @param stream whether rows come as the service would send them, and not once each at the end */
    Trial(TrialLimits limits, boolean stream, long now) {
        this.limits = limits;
        this.stream = stream;
        this.now = now;
    }

    /** @throws Mistake if the config is wrong, or at a limit */
    Fields run(String config, String messages) {
        Level bottom = levels(config);
        read(messages.getBytes(StandardCharsets.UTF_8), bottom);
        int beforeEnd = sent.size();
        for (Level level = bottom; level != null; level = level.above) {
            level.engine.finish();
            warnings.addAll(level.pipeline.intake().unseenFields().warnings());
        }
        if (sent.stream().allMatch(one -> one.row.hasWindow())) {
            sent.subList(stream ? beforeEnd : 0, sent.size())
                    .sort(Comparator.<Sent>comparingLong(one -> one.row.time().start())
                            .thenComparing(one -> one.row.series()));
        }
        Fields.Builder counts = new Fields.Builder();
        outcomes.forEach((outcome, count) -> counts.put(outcome.label(), Num.of(count)));
        return new Fields.Builder()
                .put(
                        "rows",
                        new Value.Items(sent.stream().<Value>map(Sent::shown).toList()))
                .put(MESSAGES, counts.build())
                .put("rejections", new Value.Items(rejections))
                .put("warnings", Answer.texts(warnings))
                .build();
    }

    /** Returns the one that reads the messages. */
    private Level levels(String text) {
        TrialLimits.checkConfig(CONFIG, text);
        ServiceSettings config = ConfigFile.parse(CONFIG, text, Map.of(), Purpose.RUN);
        List<PipelineSettings> all = config.pipelines();
        if (all.stream().anyMatch(pipeline -> pipeline.sensors() != null)) {
            throw new UserError("sensors needs its catalog, and Try reads no file or topic; use weir run");
        }
        Level level = new Level(all.get(all.size() - 1), all, null);
        for (PipelineSettings below; (below = config.below(level.pipeline.settings())) != null; ) {
            level = new Level(below, all, level);
        }
        return level;
    }

    private void read(byte[] messages, Level bottom) {
        if (messages.length > TrialLimits.MESSAGES_BYTES) {
            throw TrialLimits.exceeded("the messages are over " + (TrialLimits.MESSAGES_BYTES >> 10) + " KiB");
        }
        Entries entries = Entries.open(MESSAGES, new ByteArrayInputStream(messages), Columns.UNKNOWN, warnings::add);
        if (entries.isTable()) {
            throw new UserError("the messages must be JSON, as in a topic; weir run also reads CSV");
        }
        long count = 0;
        for (FileEntry entry = entries.next(); entry != null; entry = entries.next()) {
            Parsed parsed = parse(entry, count++, bottom.pipeline);
            bottom.accept(parsed, Num.of(entry.line()));
            outcomes.merge(parsed.outcome(), 1L, Long::sum);
        }
    }

    private Parsed parse(FileEntry entry, long offset, Pipeline pipeline) {
        if (entry instanceof FileEntry.Broken broken) {
            return Parsed.rejected(new Rejection(Rejection.Reason.MALFORMED, broken.detail()));
        }
        byte[] json = ((FileEntry.JsonBytes) entry).bytes();
        if (json.length > TrialLimits.MESSAGE_BYTES) {
            throw TrialLimits.exceeded(
                    MESSAGES + ":" + entry.line() + ": it is over " + (TrialLimits.MESSAGE_BYTES >> 10) + " KiB");
        }
        return pipeline.intake().read(Message.ofLine(0, offset, json), now);
    }

    /** One pipeline's engine. Its rows go to the roll-up above it or, from the top, into the answer. */
    private final class Level implements Sink {
        private final Pipeline pipeline;
        private final Engine<?> engine;
        private final @Nullable Level above;
        private int made;

        Level(PipelineSettings settings, List<PipelineSettings> all, @Nullable Level above) {
            this.above = above;
            pipeline = new Pipeline(settings, all);
            long heap = TrialLimits.HEAP_BYTES / 4 / all.size();
            EmitStrategy strategy = stream ? EmitStrategy.AS_DUE : EmitStrategy.AT_END;
            engine = Operators.engine(
                    OperatorContext.of(pipeline, strategy, false, new TrialStore(limits), this, () -> heap));
        }

        /** @param line null for a row that is rolled up */
        void accept(Parsed parsed, Value line) {
            for (Reading reading : parsed.takeReadings()) {
                limits.spend(0);
                Rejection refusal = engine.accept(reading, now);
                if (refusal == null) {
                    parsed.add(reading);
                } else {
                    parsed.reject(refusal);
                }
            }
            for (Rejection rejection : parsed.rejections()) {
                if (rejections.size() == TrialLimits.ROWS) {
                    throw TrialLimits.exceeded("this gives over " + TrialLimits.ROWS + " rejections");
                }
                rejections.add(Fields.EMPTY
                        .with("reason", new Value.Text(rejection.reason().label()))
                        .with("detail", new Value.Text(rejection.detail()))
                        .with("line", line));
            }
            limits.spend(0);
        }

        /** Rows that {@code output} drops count too: with {@code fill}, one reading can make 100,000. */
        @Override
        public void row(Row row, boolean withdrawn) {
            if (++made > 5 * TrialLimits.ROWS) {
                throw TrialLimits.exceeded(pipeline.settings().name() + " makes over " + (made - 1) + " windows");
            }
            limits.spend(0);
            if (above != null) {
                above.accept(
                        above.pipeline.intake().readRow(Message.ofLine(0, made, null), row, withdrawn), Value.NULL);
            }
        }

        @Override
        public void publish(Row row, @Nullable Fields shaped) {
            if (above != null || (shaped == null && !stream)) {
                return;
            }
            if (sent.size() == TrialLimits.ROWS) {
                throw TrialLimits.exceeded("this gives over " + TrialLimits.ROWS + " rows");
            }
            Fields shown = shaped == null
                    ? row.identity(pipeline.settings().output().timeStyle()).with("withdrawn", Value.Bool.TRUE)
                    : shaped;
            limits.spend(shown.weight());
            sent.add(new Sent(row.with(Fields.EMPTY), shown));
        }
    }
}

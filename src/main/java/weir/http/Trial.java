package weir.http;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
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
import weir.file.FileFeed;
import weir.file.LocalRunner;
import weir.file.ReplacedSpans;
import weir.file.spill.SpillingStore;
import weir.format.decode.Decoders;
import weir.format.decode.KcatRecord;
import weir.json.Json;
import weir.message.InputFormat;
import weir.message.InputSettings;
import weir.message.Message;
import weir.message.MessageDecoder;
import weir.message.Parsed;
import weir.message.Rejection;
import weir.plan.Pipeline;
import weir.plan.PipelineSettings;
import weir.plan.ReferenceTables;
import weir.query.Answer;
import weir.row.Row;
import weir.row.RowFitter;
import weir.row.TimeStyle;
import weir.table.Columns;
import weir.table.Entries;
import weir.table.FileEntry;
import weir.value.Fields;
import weir.value.Num;
import weir.value.SeriesKey;
import weir.value.UserError;
import weir.value.Value;

/** Runs a config's last pipeline over pasted messages, on the heap alone and with an empty environment. */
final class Trial implements LocalRunner.RunListener {
    private static final String CONFIG = "config";
    private static final String MESSAGES = "messages";

    private record Emitted(Row row, Fields shown) {}

    private final TrialLimits limits;
    private final boolean stream;
    private final long now;
    private final Map<Parsed.Outcome, Long> outcomes = new EnumMap<>(Parsed.Outcome.class);
    private final List<Emitted> emitted = new ArrayList<>();
    private final List<Value> rejections = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final ReplacedSpans replacedSpans = new ReplacedSpans();
    private long supersededRows;
    private TimeStyle timeStyle = TimeStyle.ISO;

    /** @param stream whether rows come as the service would send them, and not once each at the end */
    Trial(TrialLimits limits, boolean stream, long now) {
        this.limits = limits;
        this.stream = stream;
        this.now = now;
    }

    /** @throws UserError if the config is wrong, or at a limit */
    Fields run(String config, String messages) {
        TrialLimits.checkConfig(CONFIG, config);
        ServiceSettings settings = ConfigFile.parse(CONFIG, config, Map.of(), Purpose.RUN);
        List<PipelineSettings> all = settings.pipelines();
        if (all.stream().anyMatch(pipeline -> pipeline.sensors() != null)) {
            throw new UserError("sensors needs its catalog, and Try reads no file or topic; use weir run");
        }
        if (all.stream().anyMatch(pipeline -> pipeline.lookups() != null)) {
            throw new UserError("lookup needs its table, and Try reads no file or topic; use weir run");
        }
        PipelineSettings top = all.get(all.size() - 1);
        timeStyle = top.output().timeStyle();
        List<Pipeline> chain = settings.chainTo(top).stream()
                .map(pipeline -> new Pipeline(
                        pipeline,
                        all,
                        RowFitter.DEFAULT_MESSAGE_BYTES,
                        ReferenceTables.NONE,
                        decoderOf(pipeline.input())))
                .toList();
        EmitStrategy strategy = stream ? EmitStrategy.AS_DUE : EmitStrategy.AT_END;
        long heap = TrialLimits.HEAP_BYTES / 4 / all.size();
        try (LocalRunner runner =
                new LocalRunner(chain, strategy, 1, heap, () -> SpillingStore.heapOnly(limits::spend), this)) {
            read(messages, chain.get(0), runner.takers().get(0));
            int firstToSort = stream ? emitted.size() : 0;
            runner.finish();
            chain.forEach(pipeline -> warnings.addAll(pipeline.intake().warnings()));
            replacedSpans.sentence().ifPresent(warnings::add);
            if (supersededRows > 0) {
                warnings.add("Rows superseded in roll-ups: " + supersededRows);
            }
            return answer(firstToSort);
        }
    }

    /** Binary messages cannot be pasted, so their JSON twins stand in. That way no schema is fetched, and no file opened. */
    private static MessageDecoder decoderOf(InputSettings input) {
        return Decoders.of(input.formatType().isBinary() ? null : input.format(), input.decimalMark(), null);
    }

    private Fields answer(int firstToSort) {
        if (emitted.stream().allMatch(one -> one.row.hasWindow())) {
            Comparator<Row> byStart = Comparator.comparingLong(row -> row.time().start());
            emitted.subList(firstToSort, emitted.size())
                    .sort(Comparator.comparing(Emitted::row, byStart.thenComparing(Row::series)));
        }
        Fields.Builder counts = new Fields.Builder();
        outcomes.forEach((outcome, count) -> counts.put(outcome.label(), Num.of(count)));
        return new Fields.Builder()
                .put("rows", Value.Items.of(emitted, Emitted::shown))
                .put(MESSAGES, counts.build())
                .put("rejections", new Value.Items(rejections))
                .put("warnings", Answer.texts(warnings))
                .build();
    }

    private void read(String text, Pipeline pipeline, FileFeed.Taker engine) {
        byte[] messages = text.getBytes(StandardCharsets.UTF_8);
        if (messages.length > TrialLimits.MESSAGES_BYTES) {
            throw TrialLimits.exceeded("the messages are over " + (TrialLimits.MESSAGES_BYTES >> 10) + " KiB");
        }
        InputStream in = new ByteArrayInputStream(messages);
        Entries entries = pipeline.settings().input().formatType() == InputFormat.TEXT
                ? Entries.ofLines(MESSAGES, in, null)
                : Entries.open(MESSAGES, in, Columns.UNKNOWN, warnings::add);
        if (entries.isTable()) {
            throw new UserError("the messages must be JSON, as in a topic; weir run also reads CSV");
        }
        long count = 0;
        long fallbackTimes = 0;
        for (FileEntry entry = entries.next(); entry != null; entry = entries.next()) {
            Parsed parsed = parse(entry, count++, pipeline);
            engine.accept(List.of(parsed), now);
            listRejections(parsed, Num.of(entry.line()));
            outcomes.merge(parsed.outcome(), 1L, Long::sum);
            fallbackTimes += parsed.fallbackTimes();
        }
        if (fallbackTimes > 0) {
            warnings.add("records dated by fallback_time: " + fallbackTimes);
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
        return pipeline.intake()
                .read(messageOf(json, offset, pipeline.settings().input()), now);
    }

    /** A bare value has no key or time of its own, so it may come as a line of kcat -J. */
    private static Message messageOf(byte[] line, long offset, InputSettings input) {
        try {
            KcatRecord record = input.formatType() == InputFormat.TEXT ? KcatRecord.parse(line) : null;
            return record == null ? Message.ofLine(0, offset, line) : record.message(0, offset, false);
        } catch (Json.Unreadable e) {
            return Message.ofLine(0, offset, line);
        }
    }

    /** @param line null for a row that a roll-up has rejected */
    private void listRejections(Parsed parsed, Value line) {
        for (Rejection rejection : parsed.rejections()) {
            if (rejections.size() == TrialLimits.ROWS) {
                throw TrialLimits.exceeded("this gives over " + TrialLimits.ROWS + " rejections");
            }
            Rejection.FailedRecord record = rejection.record();
            rejections.add(Fields.EMPTY
                    .with("reason", new Value.Text(rejection.reason().label()))
                    .with("detail", new Value.Text(rejection.detail()))
                    .with("line", line)
                    .with("record_number", record == null ? Value.NULL : Num.of(record.number())));
        }
        limits.spend(0);
    }

    /** Rows that {@code output} drops count too: with {@code fill}, one reading can make 100,000. */
    @Override
    public void onRow(Pipeline pipeline, long count) {
        if (count > 5 * TrialLimits.ROWS) {
            throw TrialLimits.exceeded(pipeline.settings().name() + " makes over " + (count - 1) + " windows");
        }
        limits.spend(0);
    }

    @Override
    public void onRejectedRow(Pipeline rollUp, Row row, Parsed parsed) {
        listRejections(parsed, Value.NULL);
    }

    @Override
    public void onSupersededRow() {
        supersededRows++;
    }

    @Override
    public void onSpanReplaced(SeriesKey series, long start) {
        replacedSpans.add(series, start);
    }

    @Override
    public void publish(Row row, @Nullable Fields shaped) {
        if (shaped == null && !stream) {
            return;
        }
        if (emitted.size() == TrialLimits.ROWS) {
            throw TrialLimits.exceeded("this gives over " + TrialLimits.ROWS + " rows");
        }
        Fields shown = shaped == null ? row.identity(timeStyle).with("withdrawn", Value.Bool.TRUE) : shaped;
        limits.spend(shown.weight());
        emitted.add(new Emitted(row.with(Fields.EMPTY), shown));
    }
}

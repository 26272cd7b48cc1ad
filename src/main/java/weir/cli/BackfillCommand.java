package weir.cli;

import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import weir.backfill.Recomputation;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.QueryFile;
import weir.config.ServiceSettings;
import weir.file.FileFeed;
import weir.file.InputFile;
import weir.file.RunSummary;
import weir.file.print.PrintFormat;
import weir.file.print.RowWriter;
import weir.file.print.StandardOutput;
import weir.file.spill.ExternalSort;
import weir.file.spill.SpillingStore;
import weir.kafka.backfill.Backfill;
import weir.message.TimeSettings;
import weir.plan.Pipeline;
import weir.plan.PipelineSettings;
import weir.time.Interval;
import weir.time.Times;
import weir.value.UserError;

@Command(name = "backfill", description = "Recomputes a range from the topic or from files, beside the live service.")
final class BackfillCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "CONFIG", description = "The config that the service runs.")
    private Path config;

    @Parameters(
            index = "1..*",
            paramLabel = "FILE",
            description = "Read these instead of the topic. They replace what it held for their series.")
    private List<Path> files = List.of();

    @Option(names = "--pipeline", paramLabel = "NAME", description = "Needed if the config has several.")
    private @Nullable String pipeline;

    @Option(
            names = "--from",
            paramLabel = "TIME",
            required = true,
            description = "ISO 8601; without an offset, in the window's zone.")
    private String from;

    @Option(names = "--to", paramLabel = "TIME", required = true, description = "The first time after the range.")
    private String to;

    @Option(names = "--dry-run", description = "Print the rows, and change nothing.")
    private boolean dryRun;

    @Option(names = "--envelope", description = "The files are output of kcat -J.")
    private boolean envelope;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "For --dry-run: json (the default), csv, markdown or table.")
    private PrintFormat format = PrintFormat.JSON;

    @Override
    int run() {
        boolean offline = dryRun && !files.isEmpty();
        ServiceSettings service = ConfigFile.load(config, System.getenv(), offline ? Purpose.RUN : Purpose.SERVE);
        PipelineSettings settings = chosen(service);
        Interval range = new Interval(time("--from", from, settings), time("--to", to, settings));
        if (range.length() <= 0) {
            throw new UserError("--to must be later than --from");
        }
        List<InputFile> inputs = files.isEmpty() ? List.of() : InputFile.all(files);
        RunSummary summary = new RunSummary(notes, OutputStream.nullOutputStream());
        try (Backfill backfill = new Backfill(service, settings, range, new ProgressPrinter());
                SpillingStore scratch = SpillingStore.oneOf(2);
                SpillingStore ofDependents = SpillingStore.oneOf(2);
                ExternalSort rows = new ExternalSort()) {
            Pipeline compiled = backfill.pipeline();
            Recomputation results = new Recomputation(compiled, range, scratch, (row, shaped) -> {
                summary.countRows(1);
                if (dryRun) {
                    rows.add(row, shaped);
                }
            });
            results.onSpanReplaced(summary.replacedSpans()::add);
            if (!dryRun) {
                backfill.begin(compiled);
            }
            if (inputs.isEmpty()) {
                backfill.readTopic(compiled, results, ofDependents);
            } else {
                FileFeed.Taker taker = (messages, now) -> messages.forEach(message -> results.accept(message, now));
                new FileFeed(inputs, envelope, summary, notes)
                        .feed(compiled, () -> Times.of(Instant.now()), List.of(taker), () -> {});
            }
            results.finish(inputs.isEmpty() ? "the topic" : "the files");
            Interval whole = compiled.widenForAll(results.range(), 0);
            String span = " from " + Times.iso(whole.start()) + " to " + Times.iso(whole.end());
            if (dryRun) {
                print(rows);
            }
            String done = dryRun
                    ? "would install " + summary.rows() + " rows" + span + "; nothing was changed"
                    : "installed " + summary.rows() + " rows of " + backfill.install(results) + " series" + span;
            String replaced =
                    summary.replacedSpans().sentence().map(". "::concat).orElse("");
            notes.say(inputs.isEmpty() ? done + replaced : summary.summary() + "; " + done);
            if (results.hasUncheckedMoves()) {
                notes.say("a key that the source does not give keeps its rows; if the table has moved records"
                        + " away from such a key, they count there too until that key is backfilled");
            }
            return summary.anyRejected() ? Exit.REJECTED : Exit.DONE;
        }
    }

    private void print(ExternalSort rows) {
        notes.endProgress();
        try (RowWriter out = format.writer(new StandardOutput(notes), false)) {
            rows.forEach(out::write);
            out.finish();
        }
    }

    private PipelineSettings chosen(ServiceSettings service) {
        if (pipeline == null && service.pipelines().size() > 1) {
            throw new UserError("the config has several pipelines; name one with --pipeline");
        }
        PipelineSettings settings = pipeline == null ? service.pipelines().get(0) : service.pipeline(pipeline);
        if (!files.isEmpty() && settings.input().pipeline() != null) {
            throw new UserError(settings.name() + " rolls up "
                    + settings.input().pipeline() + "; give the files to that pipeline, and this one follows");
        }
        return settings;
    }

    private static long time(String option, String text, PipelineSettings settings) {
        TimeSettings input = settings.input().time();
        ZoneId inputZone = input != null ? input.zone() : ZoneOffset.UTC;
        try {
            return QueryFile.time(
                    text, settings.window() != null ? settings.window().zone() : inputZone);
        } catch (UserError e) {
            throw new UserError(option + ": " + e.getMessage());
        }
    }

    /** A line for each phase, and another every few seconds, so that it reads as well in a log as on a terminal. */
    private final class ProgressPrinter implements Backfill.ProgressListener {
        private static final long EVERY_MILLIS = 3000;

        private String phase = "";
        private long shownAt;

        @Override
        public void show(String doing, long done, long total) {
            long now = System.currentTimeMillis();
            if (!doing.equals(phase) || now - shownAt >= EVERY_MILLIS) {
                phase = doing;
                shownAt = now;
                String count = total > 0 ? done + " of " + total : Long.toString(done);
                notes.say(total > 0 || done > 0 ? doing + ": " + count : doing);
            }
        }
    }
}

package weir.file;

import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import weir.config.ServiceSettings;
import weir.engine.EmitStrategy;
import weir.file.print.Notes;
import weir.file.print.RowWriter;
import weir.file.spill.ExternalSort;
import weir.file.spill.SpillingStore;
import weir.format.decode.SchemaSource;
import weir.message.Parsed;
import weir.plan.Pipeline;
import weir.plan.PipelineSettings;
import weir.query.Answer;
import weir.query.Partial;
import weir.query.Query;
import weir.query.archive.Archive;
import weir.query.archive.ArchiveReader;
import weir.registry.PatientSchemas;
import weir.row.Row;
import weir.row.TimeStyle;
import weir.value.Fields;
import weir.value.Path;
import weir.value.SeriesKey;
import weir.value.Value;

/** Runs one pipeline, and those that it rolls up, over files. */
public final class FileRun implements LocalRunner.RunListener {
    /**
     * @param stream whether rows come when the service would send them, and not once each at the end
     * @param envelopes whether the files are the output of {@code kcat -J}
     * @param query whose result is printed in place of the rows
     */
    public record Job(
            ServiceSettings config,
            PipelineSettings pipeline,
            List<InputFile> files,
            boolean stream,
            boolean envelopes,
            @Nullable Query query) {}

    private static final String WITHDRAWN = "withdrawn";

    private final Job job;
    private final RowWriter out;
    private final RunSummary summary;
    private final Notes notes;
    private final List<Pipeline> pipelines;
    private final ExternalSort sorted = new ExternalSort();

    /** For a query, the rows go into an archive like the service's, but without retention. */
    private final SpillingStore archiveStore = SpillingStore.oneOf(1);

    private final @Nullable Archive archive;
    private boolean sorting;
    private volatile boolean rescued;

    public FileRun(Job job, RowWriter out, RunSummary summary, Notes notes) {
        this.job = job;
        this.out = out;
        this.summary = summary;
        this.notes = notes;
        ServiceSettings config = job.config();
        SchemaSource schemas = PatientSchemas.of(config.registry(), notes::say);
        pipelines = config.chainTo(job.pipeline()).stream()
                .map(settings -> new Pipeline(settings, config.pipelines(), schemas))
                .toList();
        sorting = !job.stream();
        if (job.stream() && job.pipeline().hasEpisodes()) {
            // Late readings often withdraw one, and a second header would spoil a CSV.
            out.declare(List.of(WITHDRAWN));
        }
        archive = job.query() == null
                ? null
                : new Archive(archiveStore, job.pipeline().output().timeStyle());
    }

    /** @param clock the wall clock, by which times far ahead are rejected */
    public void run(LongSupplier clock) {
        EmitStrategy strategy = job.stream() ? EmitStrategy.AS_DUE : EmitStrategy.AT_END;
        try (sorted;
                archiveStore;
                LocalRunner runner = LocalRunner.usingWholeProcess(pipelines, strategy, this)) {
            new FileFeed(job.files(), job.envelopes(), summary, notes)
                    .feed(pipelines.get(0), clock, runner.takers(), out::flush);
            sorting = true;
            runner.finish();
            notes.endProgress();
            summary.countRows(sorted.size());
            sorted.forEachPage(out::writeAll);
            if (archive != null && job.query() != null) {
                archive.flush();
                Answer answer = Answer.of(Partial.of(job.query(), new ArchiveReader(archiveStore)));
                answer.notes().forEach(notes::say);
                answer.rows().forEach(out::write);
            }
            out.finish();
        } finally {
            notes.endProgress();
            summary.flush();
        }
        warnOfUnseenFields();
        if (rescued) {
            notes.say("some values do not fit output.types; their rows keep them in " + Row.RESCUED);
        }
    }

    @Override
    public void onRejectedRow(Pipeline rollUp, Row row, Parsed parsed) {
        summary.countRolledUp(rollUp.settings().name(), row.identity(TimeStyle.ISO), parsed);
    }

    @Override
    public void onSupersededRow() {
        summary.countSupersededRow();
    }

    @Override
    public void onSpanReplaced(SeriesKey series, long start) {
        summary.replacedSpans().add(series, start);
    }

    @Override
    public void publish(Row row, @Nullable Fields shaped) {
        if (job.pipeline().output().types() != null && shaped != null && Row.hasRescued(shaped)) {
            rescued = true;
        }
        if (archive != null) {
            synchronized (archive) {
                summary.countRows(1);
                archive.put(row, shaped);
            }
            return;
        }
        if (shaped == null && !job.stream()) {
            return;
        }
        Fields shown = shaped != null
                ? shaped
                : row.identity(job.pipeline().output().timeStyle()).with(WITHDRAWN, Value.Bool.TRUE);
        if (sorting && row.hasWindow()) {
            sorted.add(row, shown);
        } else {
            summary.countRows(1);
            out.write(shown);
        }
    }

    private void warnOfUnseenFields() {
        for (Pipeline pipeline : pipelines) {
            String prefix = pipelines.size() > 1 ? pipeline.settings().name() + ": " : "";
            pipeline.intake().warnings().forEach(warning -> notes.say(prefix + warning));
        }
        if (!job.envelopes() && pipelines.get(0).namedFields().stream().anyMatch(Path::readsKafkaRecord)) {
            notes.say("the config reads from the Kafka record, which only the output of kcat -J has: see --envelope");
        }
    }
}

package weir.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.QueryFile;
import weir.config.ServiceSettings;
import weir.file.FileRun;
import weir.file.InputFile;
import weir.file.RejectsFile;
import weir.file.RunSummary;
import weir.file.print.Notes;
import weir.file.print.PrintFormat;
import weir.file.print.RowWriter;
import weir.file.print.StandardOutput;
import weir.plan.PipelineSettings;
import weir.plan.ReferenceTables;
import weir.query.Query;
import weir.query.Refusal;
import weir.time.Times;
import weir.value.UserError;

@Command(name = "run", description = "Runs one pipeline over files, with no broker, and prints its rows.")
final class RunCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "CONFIG", description = "The YAML file with the pipeline.")
    private Path config;

    @Parameters(
            index = "1..*",
            paramLabel = "FILE",
            description = "JSON lines, JSON documents, CSV or Avro, plain or gzipped. None, or -, is standard input.")
    private List<Path> files = List.of();

    @Option(names = "--pipeline", paramLabel = "NAME", description = "The pipeline to run. Default: the last.")
    private @Nullable String pipeline;

    @Option(names = "--stream", description = "Print rows when the service would send them, revisions included.")
    private boolean stream;

    @Option(names = "--rejects", paramLabel = "FILE", description = "Write every rejection there, as JSON lines.")
    private @Nullable Path rejects;

    @Option(names = "--envelope", description = "The lines are output of kcat -J, with key, headers and timestamp.")
    private boolean envelope;

    @Option(
            names = "--query",
            paramLabel = "QUERY",
            description = "Print this query's result over the rows. " + QueryText.DESCRIPTION)
    private @Nullable String query;

    @Option(names = "--format", paramLabel = "FORMAT", description = "json (the default), csv, markdown or table.")
    private PrintFormat format = PrintFormat.JSON;

    private Function<Notes, OutputStream> output = StandardOutput::new;

    /** Picocli's own writer cannot take the rows, since it hides a closed pipe. */
    void printTo(OutputStream rows) {
        output = unused -> rows;
    }

    @Override
    int run() throws IOException {
        ServiceSettings settings = ConfigFile.load(config, System.getenv(), Purpose.RUN);
        PipelineSettings chosen = settings.pipelineOrLast(pipeline);
        FileRun.Job job = new FileRun.Job(settings, chosen, InputFile.all(files), stream, envelope, query(chosen));
        try (OutputStream rejected = openRejects(job);
                RowWriter rows = format.writer(output.apply(notes), stream)) {
            RunSummary summary = new RunSummary(notes, rejected);
            try {
                new FileRun(job, rows, summary, notes).run(() -> Times.of(Instant.now()));
            } catch (Refusal e) {
                notes.say(summary.summary());
                String.valueOf(e.getMessage()).lines().forEach(notes::say);
                return Exit.REFUSED;
            }
            notes.say(summary.summary());
            return summary.anyRejected() ? Exit.REJECTED : Exit.DONE;
        }
    }

    private @Nullable Query query(PipelineSettings chosen) {
        if (query == null) {
            return null;
        }
        if (stream) {
            throw new UserError("--query answers once, at the end of the input, so it cannot go with --stream");
        }
        QueryText given = QueryText.of(query);
        return QueryFile.parse(given.name(), given.text(), QueryFile.schemaOf(chosen));
    }

    private OutputStream openRejects(FileRun.Job job) {
        List<Path> spared = new ArrayList<>(List.of(config));
        job.files().forEach(input -> spared.add(input.path()));
        for (PipelineSettings each : job.config().pipelines()) {
            if (each.input().format() != null && each.input().format().schema() != null) {
                spared.add(each.input().format().schema());
            }
            spared.addAll(ReferenceTables.of(each).files());
        }
        Stream.ofNullable(query).map(Path::of).filter(Files::exists).forEach(spared::add);
        return rejects == null ? OutputStream.nullOutputStream() : RejectsFile.open(rejects, spared);
    }
}

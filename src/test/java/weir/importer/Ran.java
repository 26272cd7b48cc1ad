package weir.importer;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import weir.config.ServiceSettings;
import weir.file.FileRun;
import weir.file.InputFile;
import weir.file.RunSummary;
import weir.file.print.Notes;
import weir.file.print.PrintFormat;
import weir.file.print.RowWriter;
import weir.json.Json;
import weir.plan.PipelineSettings;
import weir.query.Query;
import weir.time.Times;
import weir.value.Fields;

/** What a pipeline made of a file, in process. */
record Ran(List<Fields> rows, boolean rejected, String said) {
    static final long NOW = Times.of(Instant.parse("2026-08-01T00:00:00Z"));

    static Ran of(ServiceSettings config, PipelineSettings pipeline, Path input) {
        return of(config, pipeline, input, null);
    }

    static Ran of(ServiceSettings config, PipelineSettings pipeline, Path input, Query query) {
        StringWriter said = new StringWriter();
        Notes notes = new Notes(new PrintWriter(said), false);
        RunSummary tally = new RunSummary(notes, OutputStream.nullOutputStream());
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        boolean envelopes = input.toString().endsWith(".kcat.jsonl");
        FileRun.Job job = new FileRun.Job(config, pipeline, InputFile.all(List.of(input)), false, envelopes, query);
        try (RowWriter rows = PrintFormat.JSON.writer(out, false)) {
            new FileRun(job, rows, tally, notes).run(() -> NOW);
        }
        return new Ran(rows(out.toString(StandardCharsets.UTF_8)), tally.anyRejected(), said.toString());
    }

    static List<Fields> rows(String lines) {
        return lines.lines().map(Ran::row).toList();
    }

    private static Fields row(String line) {
        try {
            return (Fields) Json.parse(line.getBytes(StandardCharsets.UTF_8));
        } catch (Json.Unreadable e) {
            throw new AssertionError(line, e);
        }
    }
}

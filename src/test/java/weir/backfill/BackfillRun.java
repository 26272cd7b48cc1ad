package weir.backfill;

import java.util.List;
import java.util.Map;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.config.ServiceSettings;
import weir.message.Message;
import weir.plan.Pipeline;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.testing.MemoryStore;
import weir.testing.Messages;
import weir.time.Interval;

/** Plays the part of {@code weir backfill} towards a harness. */
final class BackfillRun {
    final Harness service;
    final Pipeline pipeline;
    final Recomputation results;
    final BackfillCommands commands;

    BackfillRun(Harness service, String yaml, Interval range, long id) {
        this.service = service;
        ServiceSettings settings = Configs.parse(yaml);
        pipeline = new Pipeline(settings.pipelines().get(0), settings.pipelines());
        results = new Recomputation(pipeline, range, new MemoryStore(), (row, shaped) -> {});
        commands = new BackfillCommands(id);
        tell(commands.begin(new Encoder(), pipeline, range));
    }

    BackfillRun fromTopic() {
        results.includeDependents(new MemoryStore());
        results.includeAllSeries();
        return this;
    }

    BackfillRun read(List<Message> messages) {
        messages.forEach(message -> results.accept(pipeline.intake().read(message, service.now()), service.now()));
        results.finish("the test");
        results.export(part -> tell(commands.part(new Encoder(), part)));
        return this;
    }

    BackfillRun read(String lines) {
        return read(lines.lines().map(line -> Messages.of(0, line)).toList());
    }

    void end(long readUntil, boolean files) {
        Message any = Messages.of(0, "");
        Map<BackfillCommands.Source, Long> ends =
                Map.of(new BackfillCommands.Source(any.topic(), any.partition()), readUntil);
        tell(commands.propose(new Encoder(), 1, new BackfillCommands.Proposal(ends, results.range(), !files, files)));
    }

    void tell(Encoder command) {
        service.backfill().onCommand(new Decoder(command.toBytes()), service.now());
    }
}

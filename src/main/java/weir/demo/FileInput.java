package weir.demo;

import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.config.ServiceSettings;
import weir.file.FileMessage;
import weir.file.FileMessages;
import weir.file.InputFile;
import weir.file.print.Notes;
import weir.kafka.admin.TopicWriter;
import weir.kafka.runtime.Service;
import weir.message.Message;
import weir.message.Rejection;
import weir.plan.Pipeline;
import weir.plan.PipelineSettings;
import weir.time.Times;
import weir.value.UserError;

/**
 * Plays a user's files into one pipeline and those that it rolls up. All is in the broker before the service starts, in
 * one partition and in the files' order, so that no window is sent early and equal times keep their order.
 */
public final class FileInput implements DemoInput {
    /** A little longer than the service waits before it takes a key for quiet. */
    private static final long QUIET = 4 * Times.SECOND;

    private final ServiceSettings config;
    private final List<PipelineSettings> chain;
    private final FileMessages messages;
    private final Notes notes;
    private @Nullable Service service;

    /** Whether the files' messages were no bytes of the pipeline's format, so that they are played as JSON. */
    private boolean parsed;

    private long played;
    private long faults;
    private int stage;
    private long awaited;

    /** @param envelopes whether the files are the output of {@code kcat -J} */
    public FileInput(
            ServiceSettings config, PipelineSettings pipeline, List<InputFile> files, boolean envelopes, Notes notes) {
        this.config = config;
        this.notes = notes;
        chain = config.chainTo(pipeline);
        messages = new FileMessages(files, new Pipeline(chain.get(0), chain), envelopes);
    }

    @Override
    public ServiceSettings load(Path folder) {
        return config;
    }

    @Override
    public ServiceSettings prepare(ServiceSettings settings) {
        PipelineSettings bottom = chain.get(0);
        String usual = bottom.input().topics().stream().findFirst().orElse(bottom.name() + "-input");
        Set<String> inputs = new LinkedHashSet<>(List.of(usual));
        try (TopicWriter writer = new TopicWriter(settings, 1)) {
            writer.create(usual);
            Consumer<FileMessage> player = one -> {
                String named = one.message().topic();
                String topic = named.isEmpty() ? usual : named;
                inputs.add(topic);
                play(one, topic, writer);
            };
            messages.forEach(player, notes::say);
            writer.flush();
        }
        notes.say(String.format(Locale.ROOT, "%,d messages are in %s.", played, String.join(", ", inputs)));
        PipelineSettings top = chain.get(chain.size() - 1);
        String output = Objects.requireNonNullElse(top.output().topic(), top.name() + "-output");
        if (inputs.contains(output) || inputs.contains(settings.deadLetters())) {
            throw new UserError("the files hold messages of a topic that the pipeline writes to: " + output + " or "
                    + settings.deadLetters());
        }
        List<PipelineSettings> pipelines = chain.stream()
                .map(one -> one.withTopics(
                        one == bottom ? List.copyOf(inputs) : List.of(),
                        parsed ? null : one.input().format(),
                        one == top ? output : null))
                .toList();
        return settings.withPipelines(pipelines);
    }

    /** What the file's reader finds wrong cannot be put into a message, so it is told here. */
    private void play(FileMessage one, String topic, TopicWriter writer) {
        Rejection fault = one.fault();
        if (fault != null && ++faults <= OutputPrinter.MOST_NOTES) {
            notes.say(one.file() + ":" + one.line() + ": " + fault.reason().label() + ": " + fault.detail());
        }
        if (!one.isUnreadable()) {
            Message read = one.message();
            Message sent = new Message(topic, 0, 0, 0, read.timestamp(), read.key(), read.headers(), one.bytes(), null);
            writer.send(topic, sent);
            parsed |= one.content() != null;
            played++;
        }
    }

    @Override
    public void begin(Service running) {
        service = running;
        awaited = Times.of(Instant.now());
    }

    /** Each pipeline, from the bottom up, has two stages: it reads its input, and then its keys go quiet. */
    @Override
    public boolean advance(OutputPrinter printer) {
        Service running = Objects.requireNonNull(service);
        if (stage < 2 * chain.size() && running.watermark(chain.get(stage / 2).name()) >= awaited) {
            // A roll-up's window may be sent once before the last rows from below, and then waits twice as long.
            awaited = Times.of(Instant.now()) + (stage % 2 == 0 ? QUIET << (stage / 2) : 0);
            stage++;
        }
        return stage == 2 * chain.size();
    }

    @Override
    public void conclude(OutputPrinter printer) {
        notes.say("The files have been read, and every window that has ended has been sent. " + printer.summary());
        if (faults > 0) {
            notes.say(String.format(
                    Locale.ROOT, "Entries of the files that could not be played, or not whole: %,d.", faults));
        }
    }

    /** How many of the files' entries could not be played, or not whole. */
    public long faults() {
        return faults;
    }
}

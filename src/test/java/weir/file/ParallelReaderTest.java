package weir.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.plan.Pipeline;
import weir.time.Times;

@Timeout(60)
class ParallelReaderTest {
    @TempDir
    Path folder;

    private final List<Long> first = new ArrayList<>();
    private final List<Long> second = new ArrayList<>();

    @Test
    void everyConsumerGetsTheBatchesInOrder() throws IOException {
        read(List.of(notingIn(first), notingIn(second)));
        assertThat(first)
                .hasSizeGreaterThan(10)
                .isSorted()
                .doesNotHaveDuplicates()
                .isEqualTo(second);
    }

    @Test
    void aConsumersFailureEndsTheRunAndItsThreads() {
        RuntimeException failure = new IllegalStateException("full");
        Consumer<ParallelReader.Batch> failing = notingIn(first).andThen(batch -> {
            if (first.size() == 3) {
                throw failure;
            }
        });
        assertThatThrownBy(() -> read(List.of(failing, notingIn(second)))).isSameAs(failure);
        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().equals("weir-read")));
        assertThat(first).hasSize(3);
        assertThat(second).hasSizeLessThan(3);
    }

    private static Consumer<ParallelReader.Batch> notingIn(List<Long> firstLines) {
        return batch -> batch.messages.stream().limit(1).forEach(message -> firstLines.add(message.line()));
    }

    private void read(List<Consumer<ParallelReader.Batch>> consumers) throws IOException {
        Path file = Files.writeString(folder.resolve("in"), "{\"id\":1,\"ts\":1}\n".repeat(60_000));
        ServiceSettings config = ConfigFile.parse(
                "config",
                "pipelines: [{name: all, input: {key: id, time: ts, not_before: 1970-01-01}}]",
                Map.of(),
                Purpose.RUN);
        Pipeline pipeline = new Pipeline(config.pipeline("all"), config.pipelines());
        FileMessages messages = new FileMessages(List.of(new InputFile("in", file)), pipeline, false);
        new ParallelReader(messages, pipeline.intake(), null, () -> Times.DAY, consumers).run();
    }
}

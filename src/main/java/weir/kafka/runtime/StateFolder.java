package weir.kafka.runtime;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.function.Uncheck;
import org.apache.kafka.common.KafkaException;
import weir.kafka.Failed;
import weir.kafka.TopicNames;
import weir.kafka.workarounds.SafeStreams;

/** One pipeline's part of {@code state.dir}. */
record StateFolder(Path root, TopicNames names) {
    /** @throws Failed if this process has it locked, as Streams leaves it when its constructor fails */
    void prepare() {
        try {
            // Streams would fail where another pipeline creates it at the same moment.
            Files.createDirectories(root);
        } catch (IOException e) {
            throw new KafkaException("state.dir cannot be created: " + e);
        }
        Path lock = SafeStreams.lockOf(root.resolve(names.application()));
        if (Uncheck.get(() -> SafeStreams.isHeldByThisProcess(lock))) {
            throw new Failed("a start that failed has left " + lock + " locked");
        }
    }

    void discardAtNextStart() {
        Uncheck.run(() -> Files.deleteIfExists(root.resolve(names.origin())));
    }

    /** State on disk may be from before a reset, or from another cluster. The routed topic's id tells. */
    void discardUnlessFrom(String origin, Runnable discard) {
        Path marker = root.resolve(names.origin());
        if (!Files.exists(marker)
                || !Uncheck.get(() -> Files.readString(marker)).equals(origin)) {
            discard.run();
            Uncheck.run(() -> Files.writeString(marker, origin));
        }
    }
}

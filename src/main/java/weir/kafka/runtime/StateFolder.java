package weir.kafka.runtime;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.kafka.common.KafkaException;
import weir.kafka.Failed;
import weir.kafka.TopicNames;

/** One pipeline's part of {@code state.dir}. */
final class StateFolder {
    private final Path root;
    private final TopicNames names;

    StateFolder(Path root, TopicNames names) {
        this.root = root;
        this.names = names;
    }

    /** @throws Failed if this process has it locked, as Streams leaves it when its constructor fails */
    void prepare() {
        try {
            // Streams would fail where another pipeline creates it at the same moment.
            Files.createDirectories(root);
        } catch (IOException e) {
            throw new KafkaException("state.dir cannot be created: " + e);
        }
        Path lock = root.resolve(names.application()).resolve(".lock");
        if (Files.exists(lock)) {
            try (FileChannel channel = FileChannel.open(lock, StandardOpenOption.WRITE)) {
                channel.tryLock();
            } catch (OverlappingFileLockException e) {
                throw new Failed("a start that failed has left " + lock + " locked");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    void discardAtNextStart() {
        try {
            Files.deleteIfExists(root.resolve(names.origin()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** State on disk may be from before a reset, or from another cluster. The routed topic's id tells. */
    void discardUnlessFrom(String origin, Runnable discard) {
        Path marker = root.resolve(names.origin());
        try {
            if (!Files.exists(marker) || !Files.readString(marker).equals(origin)) {
                discard.run();
                Files.writeString(marker, origin);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

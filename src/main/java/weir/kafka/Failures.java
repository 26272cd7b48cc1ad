package weir.kafka;

import java.io.IOException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.streams.StreamsConfig;
import org.rocksdb.RocksDBException;
import weir.codec.UnreadableState;
import weir.config.ServiceSettings;
import weir.value.Mistake;

/** Says in one line why something failed. */
final class Failures {
    private Failures() {}

    static String describe(Throwable failure, ServiceSettings service) {
        Throwable cause = rootOf(failure);
        if (cause instanceof TimeoutException) {
            return "the cluster at " + service.kafka().get(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG) + " does not answer";
        }
        String message = cause.getMessage() == null ? cause.getClass().getSimpleName() : cause.getMessage();
        return message.lines().findFirst().orElse(message);
    }

    /** Whether it is a fault of weir's own, which deserves its stack trace, and not of the world around it. */
    static boolean isBug(Throwable failure) {
        Throwable cause = rootOf(failure);
        return !(cause instanceof KafkaException
                || cause instanceof Waiting
                || cause instanceof Mistake
                || cause instanceof UnreadableState
                || cause instanceof IOException
                || cause instanceof RocksDBException);
    }

    private static Throwable rootOf(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        return cause;
    }
}

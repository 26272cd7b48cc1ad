package weir.kafka;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.streams.StreamsConfig;
import org.rocksdb.RocksDBException;
import weir.codec.UnreadableState;
import weir.config.ServiceSettings;
import weir.kafka.workarounds.ClientInternals;
import weir.value.UserError;

/** Says in one line why something failed. */
public final class Failures {
    public static final String JAAS_FORM =
            "it is not of the form: LOGIN.MODULE.CLASS required username=\"...\" password=\"...\";"
                    + " (the quotes and the last semicolon are needed)";

    /** All pipelines share the admin client, and only the end of the process frees a store's lock. */
    private static final List<String> FATAL = List.of(ClientInternals.DEAD_ADMIN, ClientInternals.STORE_LEFT_OPEN);

    private Failures() {}

    public static String describe(Throwable failure, ServiceSettings service) {
        Throwable cause = rootOf(failure);
        if (cause instanceof TimeoutException) {
            return "the cluster at " + service.kafka().get(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG) + " does not answer";
        }
        if (ClientInternals.quotesJaas(cause)) {
            return "sasl.jaas.config: " + JAAS_FORM;
        }
        String message = firstLine(cause);
        if (message.contains("No space left on device") || message.contains("Disk quota exceeded")) {
            return "the disk is full: " + message;
        }
        for (Throwable step = failure; step != null; step = step.getCause()) {
            if (step instanceof SslAuthenticationException) {
                return "TLS with the cluster failed; see the ssl settings: " + message;
            } else if (step instanceof AuthenticationException) {
                return "the cluster refuses the login; see the sasl settings: " + message;
            } else if (step instanceof AuthorizationException) {
                return "a right is missing, which weir check --connect names: " + message;
            }
        }
        return message;
    }

    private static String firstLine(Throwable cause) {
        String message = cause.getMessage() == null ? cause.getClass().getSimpleName() : cause.getMessage();
        return message.lines().findFirst().orElse(message);
    }

    /** Whether it is a fault of weir's own, which deserves its stack trace, and not of the world around it. */
    public static boolean isBug(Throwable failure) {
        Throwable cause = rootOf(failure);
        return !(cause instanceof KafkaException
                || ClientInternals.quotesJaas(cause)
                || cause instanceof GeneralSecurityException
                || cause instanceof Waiting
                || cause instanceof UserError
                || cause instanceof UnreadableState
                || cause instanceof IOException
                || cause instanceof RocksDBException);
    }

    /** Whether it leaves the process broken, so that no restart of a pipeline can help. */
    public static boolean isFatal(Throwable failure) {
        for (Throwable step = failure; step != null; step = step.getCause()) {
            if ((step instanceof Error && !(step instanceof StackOverflowError))
                    || FATAL.stream().anyMatch(String.valueOf(step.getMessage())::contains)) {
                return true;
            }
        }
        return false;
    }

    public static Throwable rootOf(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        return cause;
    }
}

package weir.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.slf4j.Logger;

/** Logs to standard error: what weir has to say, and what libraries warn of. {@code WEIR_LOG=info} shows all of theirs. */
public final class Logging extends ContextAwareBase implements Configurator {
    /** These repeat, many times a second or with a stack trace, what weir reports once in its own words. */
    private static final List<String> NOISY = List.of(
            "org.apache.kafka.clients.NetworkClient",
            "org.apache.kafka.clients.admin.internals.AdminMetadataManager",
            "org.apache.kafka.clients.consumer.internals.CompletedFetch",
            "io.javalin",
            "io.micrometer");

    @Override
    public ExecutionStatus configure(LoggerContext logs) {
        PatternLayoutEncoder encoder = new PatternLayoutEncoder();
        encoder.setContext(logs);
        encoder.setCharset(StandardCharsets.UTF_8);
        encoder.setPattern("%d{\"yyyy-MM-dd'T'HH:mm:ss.SSSX\",UTC} %-5level %msg%n");
        encoder.start();
        ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
        console.setContext(logs);
        console.setTarget("System.err");
        console.setEncoder(encoder);
        console.start();
        logs.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(console);
        String asked = System.getenv("WEIR_LOG");
        logs.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.toLevel(asked, Level.WARN));
        if (asked == null) {
            logs.getLogger("weir").setLevel(Level.INFO);
            NOISY.forEach(name -> logs.getLogger(name).setLevel(Level.OFF));
        }
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }
}

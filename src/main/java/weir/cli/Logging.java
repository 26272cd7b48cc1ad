package weir.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.JsonEncoder;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.Encoder;
import ch.qos.logback.core.filter.Filter;
import ch.qos.logback.core.spi.ContextAwareBase;
import ch.qos.logback.core.spi.FilterReply;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import weir.kafka.Failures;
import weir.kafka.Waiting;
import weir.kafka.workarounds.ClientInternals;

/** Logs to standard error: what weir has to say, and what libraries warn of. {@code WEIR_LOG=info} shows all of theirs. */
public final class Logging extends ContextAwareBase implements Configurator {
    @Override
    public ExecutionStatus configure(LoggerContext logs) {
        Encoder<ILoggingEvent> encoder = "json".equalsIgnoreCase(System.getenv("WEIR_LOG_FORMAT")) ? json() : text();
        encoder.setContext(logs);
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
            console.addFilter(new WithoutRoutine());
            ClientInternals.NOISY_LOGGERS.forEach(name -> logs.getLogger(name).setLevel(Level.OFF));
            List.of("io.javalin", "io.micrometer")
                    .forEach(name -> logs.getLogger(name).setLevel(Level.OFF));
        }
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    private static Encoder<ILoggingEvent> text() {
        PatternLayoutEncoder text = new PatternLayoutEncoder();
        text.setCharset(StandardCharsets.UTF_8);
        text.setPattern("%d{\"yyyy-MM-dd'T'HH:mm:ss.SSSX\",UTC} %-5level %msg%n");
        return text;
    }

    private static Encoder<ILoggingEvent> json() {
        JsonEncoder json = new JsonEncoder();
        json.setWithFormattedMessage(true);
        json.setWithMessage(false);
        json.setWithArguments(false);
        json.setWithContext(false);
        json.setWithMDC(false);
        json.setWithNanoseconds(false);
        json.setWithSequenceNumber(false);
        return json;
    }

    /** A command that tries the cluster says itself what went wrong. */
    static void forCommand() {
        if (System.getenv("WEIR_LOG") == null && LoggerFactory.getILoggerFactory() instanceof LoggerContext logs) {
            logs.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
        }
    }

    /** The demo prints its own notes, and keeps its state in the temporary folder on purpose. */
    static void forDemo() {
        if (System.getenv("WEIR_LOG") == null && LoggerFactory.getILoggerFactory() instanceof LoggerContext logs) {
            logs.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.ERROR);
            logs.getLogger("weir").setLevel(Level.WARN);
            logs.getLogger("weir.kafka.metrics.PipelineMetrics").setLevel(Level.OFF);
        }
    }

    private static final class WithoutRoutine extends Filter<ILoggingEvent> {
        @Override
        public FilterReply decide(ILoggingEvent event) {
            boolean routine = event.getLevel() == Level.WARN
                    && !event.getLoggerName().startsWith("weir")
                    && ClientInternals.ROUTINE_WARNINGS.stream().anyMatch(event.getFormattedMessage()::contains);
            // Streams logs a stack trace for it, and weir says itself what the pipeline waits for.
            boolean waits = event.getThrowableProxy() instanceof ThrowableProxy failure
                    && Failures.rootOf(failure.getThrowable()) instanceof Waiting;
            return routine || waits ? FilterReply.DENY : FilterReply.NEUTRAL;
        }
    }
}

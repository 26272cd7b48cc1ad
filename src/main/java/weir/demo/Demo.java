package weir.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.FileUtils;
import weir.config.HttpSettings;
import weir.config.ServiceSettings;
import weir.file.print.Notes;
import weir.http.HttpServer;
import weir.json.Json;
import weir.kafka.runtime.Health;
import weir.kafka.runtime.Service;
import weir.kafka.runtime.TopicFollower;
import weir.message.Message;
import weir.value.Fields;
import weir.value.UserError;

/** A broker, the service and its HTTP server in one process and one temporary folder, with an input to feed them. */
public final class Demo {
    private static final String HOST = "127.0.0.1";

    private final DemoInput input;
    private final OutputPrinter printer;
    private final Notes notes;
    private final boolean once;
    private volatile boolean stopped;

    /** @param once whether it ends when the input's main rows have been printed */
    public Demo(DemoInput input, OutputPrinter printer, Notes notes, boolean once) {
        this.input = input;
        this.printer = printer;
        this.notes = notes;
        this.once = once;
    }

    /** From any thread: {@link #run} cleans up and returns. */
    public void stop() {
        stopped = true;
    }

    public void run() {
        try {
            Path folder = Files.createTempDirectory("weir-demo-");
            try {
                runIn(folder);
            } finally {
                FileUtils.deleteQuietly(folder.toFile());
            }
        } catch (IOException e) {
            throw new UserError("the demo cannot write to the temporary folder: " + e.getMessage());
        }
    }

    private void runIn(Path folder) throws IOException {
        ServiceSettings config = input.load(folder);

        notes.say("Starting a Kafka broker and the service...");
        // Recorded messages keep their timestamps, whatever those are.
        Map<String, String> lenient = Map.of("log.message.timestamp.after.max.ms", Long.toString(Long.MAX_VALUE));
        try (EmbeddedBroker broker = new EmbeddedBroker(folder.resolve("broker"), 0, lenient)) {
            ServiceSettings confined = confined(config, broker.address(), folder);
            CompletableFuture<ServiceSettings> prepared = CompletableFuture.supplyAsync(() -> input.prepare(confined));
            try {
                if (await(prepared::isDone)) {
                    serve(prepared.join(), broker);
                }
            } catch (CompletionException e) {
                throw e.getCause() instanceof UserError error ? error : e;
            } finally {
                input.end();
            }
        }
    }

    /** Nothing that the config or the environment says of a cluster or an address is kept, but for the registry, whose schemas the files may need. */
    static ServiceSettings confined(ServiceSettings config, String broker, Path folder) {
        Map<String, String> kafka = Map.ofEntries(
                Map.entry("bootstrap.servers", broker),
                Map.entry("state.dir", folder.resolve("state").toString()),
                Map.entry("num.stream.threads", "1"),
                Map.entry("max.request.size", Integer.toString(2 * Json.MAX_BYTES)));
        return new ServiceSettings(
                kafka, HttpSettings.DEFAULT, config.deadLetters(), config.pipelines(), config.registry());
    }

    private void serve(ServiceSettings settings, EmbeddedBroker broker) {
        try (Service service = new Service(settings);
                HttpServer http = listen(service)) {
            service.start();
            CompletableFuture<Void> ended =
                    CompletableFuture.runAsync(service::await, work -> new Thread(work, "weir-demo").start());
            ended.whenComplete((nothing, failure) -> stop());
            if (await(() -> service.health().stream().allMatch(Health::ready))) {
                notes.say("The console is at http://" + HOST + ":" + http.port() + " and the broker at "
                        + broker.address() + ". Ctrl-C ends both.");
                input.begin(service);
                watch(settings);
            }
            ended.getNow(null);
        }
    }

    private static HttpServer listen(Service service) {
        try {
            return new HttpServer(HttpSettings.DEFAULT, service);
        } catch (UserError portInUse) {
            return new HttpServer(new HttpSettings(HOST, 0, null, null), service);
        }
    }

    private void watch(ServiceSettings settings) {
        List<String> topics = new ArrayList<>(List.of(settings.deadLetters()));
        settings.pipelines().stream()
                .map(pipeline -> pipeline.output().topic())
                .filter(Objects::nonNull)
                .forEach(topics::add);
        try (TopicFollower follower = new TopicFollower(settings, topics)) {
            BooleanSupplier allPrinted = null;
            boolean seen = false;
            while (!stopped && !printer.isClosed() && !(once && seen)) {
                if (input.advance(printer) && allPrinted == null) {
                    allPrinted = follower.end();
                }
                follower.poll(message -> present(message, settings));
                if (!seen && allPrinted != null && allPrinted.getAsBoolean()) {
                    seen = true;
                    input.conclude(printer);
                }
            }
        }
    }

    private void present(Message message, ServiceSettings settings) {
        if (message.topic().equals(settings.deadLetters())) {
            if (input.showsLettersOf(message.headers().get("weir.pipeline").text())) {
                printer.deadLetter(message);
            }
            return;
        }
        Fields identity = OutputPrinter.parse(Objects.requireNonNull(message.key()));
        if (input.shows(message.topic(), identity)) {
            printer.row(message.topic(), identity, message.value(), message.timestamp());
        }
    }

    /** Returns false if the demo is stopped first. */
    private boolean await(BooleanSupplier condition) {
        while (!stopped && !condition.getAsBoolean()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
        }
        return !stopped;
    }
}

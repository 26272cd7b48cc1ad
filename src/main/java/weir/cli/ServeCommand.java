package weir.cli;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.http.HttpServer;
import weir.kafka.Failed;
import weir.kafka.runtime.Service;

@Command(name = "serve", description = "Runs the pipelines on Kafka Streams until it is stopped.")
final class ServeCommand implements Callable<Integer> {
    @Parameters(paramLabel = "CONFIG")
    private Path config = Path.of("");

    @Override
    public Integer call() {
        ServiceSettings settings = ConfigFile.load(config, System.getenv(), Purpose.SERVE);
        Service service = new Service(settings);
        HttpServer http = new HttpServer(settings.http(), service);
        Logger log = LoggerFactory.getLogger(ServeCommand.class);
        log.info("listening on http://{}:{}", settings.http().host(), http.port());
        service.start();
        try {
            return Signals.untilStopped(service::await, () -> {
                service.close();
                http.close();
            });
        } catch (Failed e) {
            log.error("weir cannot go on, and must be started again: {}", e.getMessage());
            return Exit.FAILED;
        }
    }
}

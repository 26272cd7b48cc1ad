package weir.demo;

import java.io.IOException;
import java.nio.file.Path;
import weir.config.ServiceSettings;
import weir.kafka.runtime.Service;
import weir.value.Fields;

/** What a demo feeds to its service. Its methods are called in this order. */
public interface DemoInput {
    /**
     * Reads the config, before anything is started.
     *
     * @param folder an empty one, which is removed at the end
     */
    ServiceSettings load(Path folder) throws IOException;

    /**
     * Fills the input topics before the service starts, on a thread of its own.
     *
     * @param settings the config, leading to the demo's broker
     * @return what the service is to run
     */
    ServiceSettings prepare(ServiceSettings settings);

    /** Once the service runs. */
    void begin(Service service);

    /** Called several times a second. Returns whether the rows that it is meant to demonstrate have been produced. */
    boolean advance(OutputPrinter printer);

    /** Whether the row is worth printing. */
    default boolean shows(String topic, Fields identity) {
        return true;
    }

    default boolean showsLettersOf(String pipeline) {
        return true;
    }

    /** Once those rows have been printed. */
    void conclude(OutputPrinter printer);

    default void end() {}
}

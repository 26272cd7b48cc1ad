package weir.kafka.input;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import weir.kafka.Lifetime;
import weir.kafka.admin.ClientSettings;
import weir.kafka.admin.CompactedTopic;
import weir.plan.PipelineSettings;
import weir.sensor.LiveCatalog;
import weir.sensor.SensorSettings;

/** Loads a pipeline's sensor catalog, and keeps it up to date from its files and its topic until it is closed. */
public final class CatalogWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogWatch.class);
    private static final long POLL_MILLIS = 1000;
    private static final int MOST_PROBLEMS_LOGGED = 20;

    private final String pipeline;
    private final @Nullable LiveCatalog catalog;
    private final @Nullable CompactedTopic topic;
    private final Lifetime lifetime = new Lifetime();
    private int problems;
    private boolean changed;

    private CatalogWatch(PipelineSettings settings, ClientSettings clients) {
        pipeline = settings.name();
        SensorSettings sensors = settings.sensors();
        catalog = sensors == null ? null : LiveCatalog.open(sensors.sources());
        String name = sensors == null ? null : sensors.sources().topic();
        topic = name == null ? null : new CompactedTopic(clients, name);
    }

    /**
     * Returns once all of the catalog is there.
     *
     * @param service ends if the catalog can no longer be followed
     * @throws Waiting while its topic is missing
     * @throws UserError if a file is broken
     */
    public static CatalogWatch start(PipelineSettings settings, ClientSettings clients, Lifetime service) {
        CatalogWatch watch = new CatalogWatch(settings, clients);
        LiveCatalog catalog = watch.catalog;
        if (catalog != null) {
            try {
                watch.poll(catalog);
            } catch (RuntimeException e) {
                watch.closeTopic();
                throw e;
            }
            Thread thread = service.thread("weir-" + settings.name() + "-catalog", () -> watch.follow(catalog));
            thread.setDaemon(true);
            thread.start();
        }
        return watch;
    }

    /** Null for a pipeline without sensors. */
    public @Nullable LiveCatalog catalog() {
        return catalog;
    }

    private void follow(LiveCatalog live) {
        while (lifetime.pause(POLL_MILLIS)) {
            try {
                poll(live);
            } catch (RuntimeException e) {
                LOG.warn("{}: the catalog stays as it is for now: {}", pipeline, e.getMessage());
                lifetime.pause(10 * POLL_MILLIS);
            }
        }
        closeTopic();
    }

    private void poll(LiveCatalog live) {
        problems = 0;
        changed = false;
        note(live.reload());
        if (topic != null) {
            topic.readToEnd((key, value) -> note(live.apply(key.length == 0 ? null : key, value)));
        }
        if (changed) {
            LOG.info("{}: the catalog has changed", pipeline);
        }
    }

    private void note(LiveCatalog.Update update) {
        changed |= update.changed();
        for (String problem : update.problems()) {
            if (problems++ < MOST_PROBLEMS_LOGGED) {
                LOG.warn("{}: the last good catalog stays: {}", pipeline, problem);
            }
        }
    }

    private void closeTopic() {
        if (topic != null) {
            topic.close();
        }
    }

    @Override
    public void close() {
        lifetime.end();
    }
}

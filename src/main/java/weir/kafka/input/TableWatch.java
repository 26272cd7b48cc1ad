package weir.kafka.input;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import weir.kafka.Lifetime;
import weir.kafka.Waiting;
import weir.kafka.admin.ClientSettings;
import weir.kafka.admin.CompactedTopic;
import weir.plan.PipelineSettings;
import weir.plan.ReferenceTables;
import weir.reference.LiveTable;

/** Loads a pipeline's catalog and lookups, and keeps them up to date from their files and topics until it is closed. */
public final class TableWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TableWatch.class);
    private static final long POLL_MILLIS = 1000;
    private static final int MOST_PROBLEMS_LOGGED = 20;

    private final String pipeline;
    private final ReferenceTables tables;
    private final Map<LiveTable<?>, CompactedTopic> topics = new HashMap<>();
    private final Lifetime lifetime = new Lifetime();

    private TableWatch(PipelineSettings settings) {
        pipeline = settings.name();
        tables = ReferenceTables.of(settings);
    }

    /**
     * Returns once all of every table is there.
     *
     * @param service ends if they can no longer be followed
     * @throws Waiting while a topic is missing, or a file is being written
     * @throws UserError if a file is broken
     */
    public static TableWatch start(PipelineSettings settings, ClientSettings clients, Lifetime service) {
        TableWatch watch = new TableWatch(settings);
        if (!watch.tables.all().isEmpty()) {
            try {
                watch.load(clients, service);
            } catch (RuntimeException e) {
                watch.closeTopics();
                throw e;
            }
            Thread thread = service.thread("weir-" + settings.name() + "-tables", watch::follow);
            thread.setDaemon(true);
            thread.start();
        }
        return watch;
    }

    public ReferenceTables tables() {
        return tables;
    }

    private void load(ClientSettings clients, Lifetime service) {
        tables.files().forEach(file -> awaitRest(file, service));
        LiveTable.load(tables.all());
        for (LiveTable<?> table : tables.all()) {
            String topic = table.source().topic();
            if (topic != null) {
                topics.put(table, new CompactedTopic(clients, topic));
                poll(table);
            }
        }
    }

    /** As at a reload, a file must have stayed the same for the time between two polls. */
    private static void awaitRest(Path file, Lifetime service) {
        long modified = file.toFile().lastModified();
        long age = System.currentTimeMillis() - modified;
        if (age < POLL_MILLIS
                && service.pause(POLL_MILLIS - Math.max(0, age))
                && file.toFile().lastModified() != modified) {
            throw new Waiting("waiting for the file " + file + ", which is being written");
        }
    }

    private void follow() {
        while (lifetime.pause(POLL_MILLIS)) {
            boolean failed = false;
            for (LiveTable<?> table : tables.all()) {
                try {
                    if (poll(table)) {
                        LOG.info(
                                "{}: the {} has changed: {}",
                                pipeline,
                                kindOf(table),
                                table.source().name());
                    }
                } catch (RuntimeException e) {
                    LOG.warn("{}: the {} stays as it is for now: {}", pipeline, kindOf(table), e.getMessage());
                    failed = true;
                }
            }
            lifetime.pause(failed ? 10 * POLL_MILLIS : 0);
        }
        closeTopics();
    }

    /** Returns whether the table has changed. */
    private boolean poll(LiveTable<?> table) {
        UpdateLog log = new UpdateLog(kindOf(table));
        CompactedTopic topic = topics.get(table);
        if (topic == null) {
            log.note("", table.reload());
        } else {
            String place = table.source().name() + ": ";
            topic.readToEnd((key, value) -> log.note(place, table.apply(key.length == 0 ? null : key, value)));
        }
        return log.changed;
    }

    private String kindOf(LiveTable<?> table) {
        return tables.lookups().contains(table) ? "table" : "catalog";
    }

    private void closeTopics() {
        topics.values().forEach(CompactedTopic::close);
    }

    @Override
    public void close() {
        lifetime.end();
    }

    /** The updates of one poll. */
    private final class UpdateLog {
        private final String kind;
        private int problems;
        private boolean changed;

        UpdateLog(String kind) {
            this.kind = kind;
        }

        void note(String place, LiveTable.Update update) {
            changed |= update.changed();
            for (String problem : update.problems()) {
                if (problems++ < MOST_PROBLEMS_LOGGED) {
                    LOG.warn("{}: the last good {} stays: {}{}", pipeline, kind, place, problem);
                }
            }
        }
    }
}

package weir.kafka.workarounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Rig;
import weir.testing.SharedBroker;

class SafeStreamsIT {
    private static final String GAUGE = "uncommitted-bytes";

    @RegisterExtension
    final Rig rig = new Rig();

    private final List<MetricName> registered = new CopyOnWriteArrayList<>();

    /** Returns once a record has been processed and not committed. */
    private ProbeApplication start() {
        rig.topic("in", 1).send("one");
        ProbeApplication application = new ProbeApplication(rig, BoundedConsumer::new, (context, record) -> {
            context.<KeyValueStore<String, String>>getStateStore(ProbeApplication.STORE)
                    .put("key", "value");
            registered.addAll(context.metrics().metrics().keySet());
        });
        application.streams.start();
        eventually(() -> assertThat(registered).isNotEmpty());
        return application;
    }

    @Test
    void hidesAGaugeThatExistsAndKnowsTheLock() throws IOException, JMException {
        ProbeApplication application = start();

        assertThat(registered)
                .filteredOn(metric -> metric.name().equals(GAUGE))
                .extracting(MetricName::group)
                .containsOnly("stream-state-metrics");
        assertThat(application.streams.metrics().keySet())
                .extracting(MetricName::name)
                .isNotEmpty()
                .doesNotContain(GAUGE);
        assertThat(ManagementFactory.getPlatformMBeanServer().queryNames(new ObjectName("kafka.streams:*"), null))
                .extracting(name -> name.getKeyProperty("type"))
                .contains("stream-task-metrics")
                .doesNotContain("stream-state-metrics");
        assertThat(SafeStreams.isHeldByThisProcess(SafeStreams.lockOf(application.folder)))
                .isTrue();

        application.close();
        assertThat(SafeStreams.isHeldByThisProcess(SafeStreams.lockOf(application.folder)))
                .isFalse();
        assertThat(application.stateDiscarded).isFalse();
        eventually(() -> assertThat(application.committed()).isEqualTo(1));
    }

    @Test
    void knowsEachWayInWhichAClosedStoreFails() {
        ProbeApplication application = start();
        StoreQueryParameters<ReadOnlyKeyValueStore<String, String>> query = StoreQueryParameters.fromNameAndType(
                        ProbeApplication.STORE, QueryableStoreTypes.<String, String>keyValueStore())
                .withPartition(0);
        eventually(() -> assertThat(application.streams.state()).isEqualTo(KafkaStreams.State.RUNNING));
        ReadOnlyKeyValueStore<String, String> store = application.streams.store(query);
        KeyValueIterator<String, String> range = store.range("a", "z");
        range.hasNext();
        assertStoreClosed(
                () -> application.streams.store(query.withPartition(1)).get("key"));

        application.close();

        assertStoreClosed(() -> application.streams.store(query));
        assertStoreClosed(() -> store.get("key"));
        assertStoreClosed(() -> store.range("a", "z").hasNext());
        assertStoreClosed(() -> store.reverseRange("a", "z").hasNext());
        assertStoreClosed(range::hasNext);
        assertThat(SafeStreams.isStoreClosed(new NullPointerException())).isFalse();
    }

    private static void assertStoreClosed(ThrowingCallable read) {
        assertThatThrownBy(read)
                .matches(failure -> failure instanceof RuntimeException e && SafeStreams.isStoreClosed(e));
    }

    @Test
    void anAbortEndsACloseThatWaitsAndHasTheStateDiscarded() {
        ProbeApplication application = start();
        // A commit of offsets in a deleted topic is retried until its transaction times out.
        SharedBroker.await(
                SharedBroker.admin().deleteTopics(List.of(rig.name("in"))).all());
        application.streams.close(Duration.ofSeconds(1));

        eventually(() -> {
            application.clients.abort();
            assertThat(application.streams.state().hasCompletedShutdown()).isTrue();
        });
        assertThat(application.stateDiscarded).isTrue();
    }
}

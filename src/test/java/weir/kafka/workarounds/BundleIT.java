package weir.kafka.workarounds;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Rig;

class BundleIT {
    @RegisterExtension
    final Rig rig = new Rig();

    private ProbeApplication application;

    @Test
    void reachesTheProcessorAndACommitStopsAtTheFirstOneThatWaits() {
        rig.topic("in", 1).send("message\n".repeat(1200));
        List<String> seen = new CopyOnWriteArrayList<>();
        application = new ProbeApplication(rig, Bundling::new, (context, record) -> {
            List<ConsumerRecord<byte[], byte[]>> records =
                    Bundle.recordsOf(record, context.recordMetadata().orElseThrow());
            long first = records.get(0).offset();
            if (first == 0) {
                context.commit();
            } else if (seen.size() == 1) {
                eventually(() -> assertThat(application.committed()).isNotNegative());
                seen.add("committed " + application.committed());
            }
            seen.add(records.size() + " from " + first);
        });
        application.streams.start();

        eventually(
                () -> assertThat(seen).containsExactly("500 from 0", "committed 500", "500 from 500", "200 from 1000"));
    }

    private static final class Bundling extends StreamThreadConsumer {
        Bundling(Map<String, Object> config) {
            super(config);
        }

        @Override
        protected ConsumerRecords<byte[], byte[]> deliver(
                ConsumerRecords<byte[], byte[]> fetched, boolean metadataUpdated) {
            return new ConsumerRecords<>(
                    fetched.partitions().stream()
                            .collect(Collectors.toMap(
                                    partition -> partition,
                                    partition -> Bundle.standInsFor(fetched.records(partition)))),
                    fetched.nextOffsets());
        }

        @Override
        protected void onOutOfRange(TopicPartition partition) {}
    }
}

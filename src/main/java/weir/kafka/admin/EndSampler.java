package weir.kafka.admin;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import weir.kafka.Lifetime;
import weir.time.Times;

/**
 * Asks the cluster where the inputs of all pipelines end, in one request for each broker. It does not wait for those answers, so a
 * partition that is out of reach holds up only the pipelines that read it.
 */
public final class EndSampler implements Runnable {
    private static final long SAMPLE_MILLIS = 400;

    /**
     * @param time just before the cluster was asked
     * @param topics those that exist
     * @param ends high watermarks; none if a topic is missing, because asking for its offsets would only time out
     */
    public record InputEnds(long time, Map<String, TopicDescription> topics, Map<TopicPartition, Long> ends) {}

    private record Request(List<String> topics, List<TopicPartition> more, CompletableFuture<InputEnds> answer) {}

    private final Cluster cluster;
    private final Lifetime lifetime;
    private final List<Request> waiting = new ArrayList<>();
    private boolean stopped;

    public EndSampler(Cluster cluster, Lifetime lifetime) {
        this.cluster = cluster;
        this.lifetime = lifetime;
    }

    /** Waits for the next sample of all partitions of the topics, and of those further ones. */
    public InputEnds next(List<String> topics, List<TopicPartition> more) {
        Request request = new Request(topics, more, new CompletableFuture<>());
        synchronized (this) {
            if (stopped) {
                throw stopping();
            }
            waiting.add(request);
        }
        return Cluster.await(request.answer);
    }

    @Override
    public void run() {
        try {
            while (lifetime.pause(SAMPLE_MILLIS)) {
                List<Request> requests = take(false);
                try {
                    sample(requests);
                } catch (RuntimeException e) {
                    requests.forEach(request -> request.answer.completeExceptionally(e));
                }
            }
        } finally {
            take(true).forEach(request -> request.answer.completeExceptionally(stopping()));
        }
    }

    private static KafkaException stopping() {
        return new KafkaException("the service is stopping");
    }

    private synchronized List<Request> take(boolean last) {
        stopped = last;
        List<Request> taken = List.copyOf(waiting);
        waiting.clear();
        return taken;
    }

    private void sample(List<Request> requests) {
        if (requests.isEmpty()) {
            return;
        }
        long time = System.currentTimeMillis() * Times.MILLISECOND;
        Map<String, KafkaFuture<TopicDescription>> described = cluster.admin()
                .describeTopics(requests.stream()
                        .flatMap(request -> request.topics.stream())
                        .collect(Collectors.toSet()))
                .topicNameValues();
        Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
        CompletableFuture<ListOffsetsResult> listed = new CompletableFuture<>();
        for (Request request : requests) {
            try {
                Map<String, TopicDescription> topics = Cluster.existing(request.topics, described);
                List<TopicPartition> partitions = new ArrayList<>();
                if (topics.keySet().containsAll(request.topics)) {
                    partitions.addAll(Cluster.partitionsOf(topics.values()));
                    partitions.addAll(request.more);
                }
                partitions.forEach(partition -> asked.put(partition, OffsetSpec.latest()));
                listed.thenAccept(offsets -> answer(request, time, topics, partitions, offsets));
            } catch (KafkaException e) {
                request.answer.completeExceptionally(e);
            }
        }
        listed.complete(cluster.admin().listOffsets(asked));
    }

    private static void answer(
            Request request,
            long time,
            Map<String, TopicDescription> topics,
            Collection<TopicPartition> partitions,
            ListOffsetsResult offsets) {
        KafkaFuture<?>[] own = partitions.stream().map(offsets::partitionResult).toArray(KafkaFuture<?>[]::new);
        KafkaFuture.allOf(own).whenComplete((done, failure) -> {
            try {
                Map<TopicPartition, Long> ends = new HashMap<>();
                partitions.forEach(partition -> ends.put(
                        partition,
                        Cluster.await(offsets.partitionResult(partition)).offset()));
                request.answer.complete(new InputEnds(time, topics, ends));
            } catch (RuntimeException e) {
                request.answer.completeExceptionally(e);
            }
        });
    }
}

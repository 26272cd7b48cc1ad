package weir.kafka.workarounds;

import java.lang.reflect.Field;
import org.apache.kafka.clients.GroupRebalanceConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.internals.AbstractCoordinator;
import org.apache.kafka.clients.consumer.internals.ClassicKafkaConsumer;
import org.apache.kafka.clients.consumer.internals.ConsumerCoordinator;

/**
 * What a consumer that seldom polls needs of its group's coordinator, which is private. Only for the thread that polls. Tested by
 * StreamThreadConsumerIT.
 */
public final class GroupMember {
    private static final Field COORDINATOR = PrivateFields.field(ClassicKafkaConsumer.class, "coordinator");
    private static final Field CONFIG = PrivateFields.field(AbstractCoordinator.class, "rebalanceConfig");
    private static final Field BACKOFF = PrivateFields.field(GroupRebalanceConfig.class, "retryBackoffMs");
    private static final long LONGEST_BACKOFF_MILLIS = 1000;

    private final ConsumerCoordinator coordinator;
    private final GroupRebalanceConfig config;
    private final long usualBackoff;

    /** @param consumer of the classic protocol, with a {@code group.id} */
    public GroupMember(KafkaConsumer<?, ?> consumer) {
        coordinator = (ConsumerCoordinator) PrivateFields.get(COORDINATOR, PrivateFields.delegateOf(consumer));
        config = (GroupRebalanceConfig) PrivateFields.get(CONFIG, coordinator);
        usualBackoff = config.retryBackoffMs;
    }

    /** A consumer tells its listener of a rebalance only at the end, and needs several polls to get there. */
    public boolean isRebalancing() {
        return coordinator.rejoinNeededOrPending();
    }

    /**
     * The heartbeat thread wakes after each {@code retry.backoff.ms}. For an idle consumer it is enough to wake once for each
     * heartbeat, and read the answer to the last one then. The setting itself would also slow every start and every change of leader.
     */
    public void setIdle(boolean idle) {
        long backoff = idle ? Math.min(config.heartbeatIntervalMs, LONGEST_BACKOFF_MILLIS) : 0;
        PrivateFields.set(BACKOFF, config, Math.max(usualBackoff, backoff));
    }

    /** The consumer leaves its group unless it polls that often. */
    public long maxPollMillis() {
        return config.rebalanceTimeoutMs;
    }
}

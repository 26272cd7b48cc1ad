package weir.kafka.workarounds;

import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.NodeApiVersions;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeFeaturesOptions;
import org.apache.kafka.clients.admin.internals.InternalDescribeFeaturesResult;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.protocol.ApiKeys;

/**
 * No broker tells its release, so each is judged by the requests that it knows. Kafka's own tools get those in this way;
 * there is no public one. Tested by BrokerVersionsIT.
 */
public final class BrokerVersions {
    /** What exactly-once needs to fence an instance that has lost its partitions (KIP-447). Both came with 2.5. */
    private static final Map<ApiKeys, Integer> NEEDED = Map.of(ApiKeys.TXN_OFFSET_COMMIT, 3, ApiKeys.OFFSET_FETCH, 7);

    private static final int TIMEOUT_MILLIS = 5000;

    private BrokerVersions() {}

    public static Future<Boolean> isSupported(Admin admin, Node broker) {
        DescribeFeaturesOptions options =
                new DescribeFeaturesOptions().nodeId(broker.id()).timeoutMs(TIMEOUT_MILLIS);
        return ((InternalDescribeFeaturesResult) admin.describeFeatures(options))
                .nodeApiVersions()
                .thenApply(BrokerVersions::suffice);
    }

    static boolean suffice(NodeApiVersions known) {
        return NEEDED.entrySet().stream().allMatch(needed -> {
            ApiVersion versions = known.apiVersion(needed.getKey());
            return versions != null && versions.maxVersion() >= needed.getValue();
        });
    }
}

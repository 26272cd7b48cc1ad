package weir.kafka.admin;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.NodeApiVersions;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeFeaturesOptions;
import org.apache.kafka.clients.admin.internals.InternalDescribeFeaturesResult;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.protocol.ApiKeys;
import weir.value.UserError;

/** Refuses brokers that are too old. No broker tells its release, so they are judged by the requests that they know. */
final class BrokerVersions {
    /** What exactly-once needs to fence an instance that has lost its partitions (KIP-447). Both came with 2.5. */
    private static final Map<ApiKeys, Integer> NEEDED = Map.of(ApiKeys.TXN_OFFSET_COMMIT, 3, ApiKeys.OFFSET_FETCH, 7);

    private static final int PATIENCE_MILLIS = 5000;

    private BrokerVersions() {}

    /** @throws Mistake if one is too old */
    static void check(Admin admin) {
        Map<Node, Future<NodeApiVersions>> answers = new LinkedHashMap<>();
        try {
            for (Node broker : Cluster.await(admin.describeCluster().nodes())) {
                DescribeFeaturesOptions options =
                        new DescribeFeaturesOptions().nodeId(broker.id()).timeoutMs(PATIENCE_MILLIS);
                // Kafka's own tools get the versions in this way; there is no public one.
                answers.put(
                        broker, ((InternalDescribeFeaturesResult) admin.describeFeatures(options)).nodeApiVersions());
            }
            answers.forEach(BrokerVersions::check);
        } catch (UnsupportedVersionException e) {
            throw tooOld("the cluster");
        }
    }

    private static void check(Node broker, Future<NodeApiVersions> answer) {
        NodeApiVersions known;
        try {
            known = Cluster.await(answer);
        } catch (TimeoutException e) {
            // One broker that is down must not keep weir from starting.
            return;
        }
        NEEDED.forEach((request, least) -> {
            ApiVersion versions = known.apiVersion(request);
            if (versions == null || versions.maxVersion() < least) {
                throw tooOld("the broker at " + broker.host() + ":" + broker.port());
            }
        });
    }

    private static UserError tooOld(String what) {
        return new UserError(what + " is too old: weir needs the transactions of Kafka 2.5 or later");
    }
}

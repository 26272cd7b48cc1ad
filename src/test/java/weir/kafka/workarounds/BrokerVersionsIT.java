package weir.kafka.workarounds;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.clients.NodeApiVersions;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.Test;
import weir.testing.SharedBroker;

class BrokerVersionsIT {
    @Test
    void learnsWhatARealBrokerKnows() {
        Node broker = SharedBroker.await(SharedBroker.admin().describeCluster().nodes())
                .iterator()
                .next();

        assertThat(SharedBroker.await(BrokerVersions.isSupported(SharedBroker.admin(), broker)))
                .isTrue();
    }

    @Test
    void refusesTheRequestsOfKafka24() {
        assertThat(BrokerVersions.suffice(NodeApiVersions.create(ApiKeys.TXN_OFFSET_COMMIT.id, (short) 0, (short) 2)))
                .isFalse();
        assertThat(BrokerVersions.suffice(NodeApiVersions.create(ApiKeys.OFFSET_FETCH.id, (short) 0, (short) 6)))
                .isFalse();
    }
}

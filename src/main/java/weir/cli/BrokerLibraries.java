package weir.cli;

import weir.value.UserError;

/** The container image leaves Kafka's server out. */
final class BrokerLibraries {
    private BrokerLibraries() {}

    /** @throws Mistake if they are not installed */
    static void require(String command) {
        if (BrokerLibraries.class.getResource("/kafka/server/KafkaRaftServer.class") == null) {
            throw new UserError("weir " + command + " needs Kafka's broker, which the container image leaves out."
                    + " Run it from the release archive or a checkout, or use docker/compose.yaml");
        }
    }
}

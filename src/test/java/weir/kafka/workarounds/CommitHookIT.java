package weir.kafka.workarounds;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.streams.state.KeyValueStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Published;
import weir.testing.Rig;
import weir.testing.Topic;
import weir.testing.TopicView;

class CommitHookIT {
    @RegisterExtension
    final Rig rig = new Rig();

    private ProbeApplication application;

    /** No later commit comes, so a write that missed the transaction of its record would never be seen. */
    @Test
    void runsBeforeEachCommitAndWritesInItsTransaction() {
        Topic in = rig.topic("in", 1);
        AtomicInteger seen = new AtomicInteger();
        application = new ProbeApplication(rig, BoundedConsumer::new, (context, record) -> {
            KeyValueStore<String, String> store = context.getStateStore(ProbeApplication.STORE);
            application.beforeCommit.put(0, () -> store.put("seen", seen.toString()));
            CommitHook.arm(context.getStateStore(CommitHook.NAME));
            // After the arming, so that a hook which ran at once would store too little.
            if (seen.incrementAndGet() % 2 == 0) {
                context.commit();
            }
        });
        application.streams.start();
        TopicView changelog = rig.view("probe-state-changelog");
        List<String> expected = new ArrayList<>();
        for (int sent = 2; sent <= 6; sent += 2) {
            in.send("one\ntwo");
            expected.add(Integer.toString(sent));
            eventually(() -> assertThat(changelog.messages())
                    .extracting(Published::value)
                    .isEqualTo(expected));
            eventually(() -> assertThat(application.committed()).isEqualTo(2L * expected.size()));
        }
    }
}

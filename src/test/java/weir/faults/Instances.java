package weir.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.io.FileUtils;
import weir.testing.Rig;
import weir.testing.WeirProcess;

/** The processes of weir: the service's instances, and the commands that run beside them. */
final class Instances implements AutoCloseable {
    /** One member of the service, which keeps its state folder from one process to the next. */
    final class Instance {
        private final Path state = config.resolveSibling("instance-" + ++joined);
        private WeirProcess process;

        /** Returns at once. */
        void start() {
            rig.variable("KAFKA_STATE_DIR", state.toString());
            process = launch("serve", config);
        }

        void end(Ending how) throws IOException {
            assertThat(process.isAlive()).as("%s has lasted until now", this).isTrue();
            if (how == Ending.KILLED) {
                process.kill();
            } else {
                process.stop();
            }
            // A killed process leaves its native libraries there.
            FileUtils.deleteDirectory(process.temporaryFolder().toFile());
        }

        void deleteState() throws IOException {
            FileUtils.deleteDirectory(state.toFile());
        }

        WeirProcess process() {
            return process;
        }

        @Override
        public String toString() {
            return state.getFileName() + " (" + nameOf(process) + ")";
        }
    }

    private final Rig rig;
    private final List<Instance> members = new ArrayList<>();
    private final List<WeirProcess> everStarted = new CopyOnWriteArrayList<>();
    private Path config;
    private int joined;

    Instances(Rig rig, Path config) {
        this.rig = rig;
        this.config = config;
    }

    /** The folder that holds its log. */
    static String nameOf(WeirProcess process) {
        return process.temporaryFolder().getParent().getFileName().toString();
    }

    WeirProcess launch(Object... arguments) {
        WeirProcess process = rig.launch(arguments);
        everStarted.add(process);
        return process;
    }

    Instance join() {
        Instance instance = new Instance();
        instance.start();
        members.add(instance);
        return instance;
    }

    void leave(Instance instance, Ending how) throws IOException {
        members.remove(instance);
        instance.end(how);
    }

    /** Restarts one instance at a time with that config, each once the last is ready. */
    void roll(Path changed) throws IOException {
        config = changed;
        for (Instance instance : members) {
            instance.end(Ending.STOPPED);
            instance.start();
            instance.process.awaitReady();
        }
    }

    void endAll(Ending how) throws IOException {
        for (Instance instance : members) {
            instance.end(how);
        }
    }

    void startAll() {
        members.forEach(Instance::start);
    }

    Path config() {
        return config;
    }

    List<Instance> members() {
        return List.copyOf(members);
    }

    List<WeirProcess> running() {
        return members.stream().map(Instance::process).toList();
    }

    /** The names of all processes that have ever logged this text. */
    List<String> thatLogged(String text) {
        return everStarted.stream()
                .filter(process -> process.log().contains(text))
                .map(Instances::nameOf)
                .toList();
    }

    @Override
    public void close() {
        everStarted.forEach(WeirProcess::kill);
    }
}

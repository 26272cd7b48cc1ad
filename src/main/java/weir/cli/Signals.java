package weir.cli;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Runs a command that ends only when it is told to. */
final class Signals {
    private final Runnable stop;
    private boolean stopped;

    private Signals(Runnable stop) {
        this.stop = stop;
    }

    /** Stops cleanly on SIGINT or SIGTERM, and then returns 0, since that was asked for. */
    static int untilStopped(Runnable await, Runnable stop) {
        Signals signals = new Signals(stop);
        signals.handle("INT");
        signals.handle("TERM");
        try {
            await.run();
        } finally {
            signals.stopOnce();
        }
        return Exit.DONE;
    }

    /**
     * A shutdown hook could set the exit status only by halting, which leaves the native libraries that RocksDB and LZ4
     * have unpacked in the temporary folder. Naming sun.misc.Signal directly draws a warning that cannot be suppressed.
     */
    private void handle(String name) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Runnable action = this::stopOnce;
            Object proxy = MethodHandleProxies.asInterfaceInstance(
                    handler,
                    MethodHandles.dropArguments(
                            MethodHandles.lookup().bind(action, "run", MethodType.methodType(void.class)), 0, signal));
            signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A second caller waits for the first. */
    private synchronized void stopOnce() {
        if (!stopped) {
            stopped = true;
            stop.run();
        }
    }
}

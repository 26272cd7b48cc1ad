package weir.cli;

/** Runs a command that ends only when it is told to. */
final class Signals {
    private Signals() {}

    /** Stops cleanly on SIGINT or SIGTERM, and then exits with 0, since that was asked for. */
    static int untilStopped(Runnable await, Runnable stop) {
        Thread onSignal = new Thread(
                () -> {
                    stop.run();
                    Runtime.getRuntime().halt(Exit.DONE);
                },
                "weir-stop");
        Runtime.getRuntime().addShutdownHook(onSignal);
        try {
            await.run();
        } finally {
            if (withdraw(onSignal)) {
                stop.run();
            }
        }
        return Exit.DONE;
    }

    private static boolean withdraw(Thread hook) {
        try {
            return Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException alreadyStopping) {
            return false;
        }
    }
}

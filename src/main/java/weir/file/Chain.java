package weir.file;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import weir.message.Message;
import weir.message.Parsed;
import weir.message.Reading;
import weir.message.Rejection;
import weir.pipeline.Engine;
import weir.pipeline.Pace;
import weir.pipeline.Pipeline;
import weir.pipeline.Sink;
import weir.row.Row;
import weir.row.TimeStyle;
import weir.value.Fields;

/** The engine that reads the files, and above it those that roll its rows up. Only the top one publishes. */
final class Chain implements FileFeed.Taker, AutoCloseable {
    private final List<Pipeline> pipelines;
    private final List<Engine> engines = new ArrayList<>();
    private final List<SpillingStore> stores = new ArrayList<>();
    private final Tally tally;
    private final BiConsumer<Row, @Nullable Fields> published;
    private long now;

    /** @param pipelines from the bottom up */
    Chain(List<Pipeline> pipelines, Pace pace, Tally tally, BiConsumer<Row, @Nullable Fields> published) {
        this.pipelines = pipelines;
        this.tally = tally;
        this.published = published;
        long heap = Runtime.getRuntime().maxMemory() / 3 / pipelines.size();
        for (int level = 0; level < pipelines.size(); level++) {
            stores.add(SpillingStore.oneOf(pipelines.size()));
            engines.add(new Engine(pipelines.get(level), stores.get(level), new Outlet(level), pace, () -> heap));
        }
    }

    /** Moves what the engine refuses from the message's readings to its rejections. */
    @Override
    public void accept(Parsed parsed, long time) {
        now = time;
        offer(engines.get(0), parsed);
    }

    @Override
    public void announce(List<Parsed> messages) {
        List<Reading> firsts = new ArrayList<>(messages.size());
        for (Parsed message : messages) {
            if (!message.readings().isEmpty()) {
                firsts.add(message.readings().get(0));
            }
        }
        engines.get(0).prefetch(firsts);
    }

    private void offer(Engine engine, Parsed parsed) {
        List<Reading> readings = parsed.readings();
        int kept = 0;
        for (int at = 0; at < readings.size(); at++) {
            Rejection rejection = engine.accept(readings.get(at), now);
            if (rejection == null) {
                readings.set(kept++, readings.get(at));
            } else {
                parsed.reject(rejection);
            }
        }
        if (kept < readings.size()) {
            readings.subList(kept, readings.size()).clear();
        }
    }

    /** From the bottom up, since what one sends at its end is input to the next. */
    void finish() {
        for (int level = 0; level < engines.size(); level++) {
            engines.get(level).finish();
            stores.get(level).close();
        }
        engines.clear();
    }

    @Override
    public void close() {
        stores.forEach(SpillingStore::close);
    }

    private final class Outlet implements Sink {
        private final int above;
        private long sent;

        Outlet(int level) {
            above = level + 1;
        }

        @Override
        public void row(Row row, boolean withdrawn) {
            if (above < pipelines.size()) {
                Pipeline rollUp = pipelines.get(above);
                Parsed parsed = rollUp.intake().readRow(Message.ofLine(0, sent++, null), row, withdrawn);
                offer(engines.get(above), parsed);
                if (!parsed.rejections().isEmpty()) {
                    tally.countRolledUp(rollUp.settings().name(), row.identity(TimeStyle.ISO), parsed);
                }
            }
        }

        @Override
        public void publish(Row row, @Nullable Fields shaped) {
            if (above == pipelines.size()) {
                published.accept(row, shaped);
            }
        }
    }
}

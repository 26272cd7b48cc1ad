package weir.fold;

import java.util.Objects;
import java.util.function.Consumer;
import weir.codec.Decoder;
import weir.window.EpisodeSettings;

/** Finds the episodes of one key, while its entries are read in order of time. Each is reported once it has ended. */
interface EpisodeDetector {
    /** @param before what {@link #toBytes} gave; empty at the start of a series */
    static EpisodeDetector of(AggregationPlan plan, byte[] before) {
        EpisodeSettings settings = Objects.requireNonNull(plan.episodes());
        Decoder in = before.length == 0 ? null : new Decoder(before);
        return settings.silent() != null
                ? new SilenceDetector(settings.silent().longest(), in)
                : new ConditionDetector(plan, settings, in);
    }

    void read(Entry entry, Consumer<Episode> found);

    /** No entry before that time is left to read. With {@link Times#NEVER} it reports all that is still going on. */
    void advanceTo(long time, Consumer<Episode> found);

    /** Every episode that starts before this time has been reported. */
    long undecidedFrom();

    /** Goes on as if an episode were under way. When that one ends, it no longer matters what came before. */
    void assumeEpisode();

    /** Equal for two that would go on alike. */
    byte[] toBytes();
}

package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.testing.MemoryStore;
import weir.testing.Seeds;
import weir.time.Times;

/** A fleet that does not fit the heap lets its windows expire late. That must save work, and change nothing that users see. */
class ExpiryTest {
    private static final String SUMS = "window: {size: 10s, grace: 0s, corrections: 30s}\naggregates: {x: sum(v)}\n";
    private static final long AMPLE = 1 << 30;
    private static final long TINY = 1;
    private static final int DEVICES = 20;

    private static Harness service(String settings, long heap) {
        return new Harness(Configs.parse(Live.config(settings)), EmitStrategy.LIVE, heap).tick(Harness.START);
    }

    private static String reading(int device, long time) {
        return "{\"id\":%d,\"ts\":%d,\"v\":1}".formatted(device, time / Times.SECOND);
    }

    private static void reportFor(int windows, Harness service) {
        for (int window = 0; window < windows; window++) {
            IntStream.range(0, DEVICES).forEach(device -> service.send(reading(device, service.now())));
            service.pass("10s");
        }
    }

    private static long storedWindows(Harness service) {
        return service.flush().store().keys().stream()
                .filter(key -> key[0] == 'P')
                .count();
    }

    @Test
    void aWindowExpiresInTheVisitThatEmitsALaterOne() {
        Harness service = service(SUMS, TINY);
        reportFor(10, service);
        MemoryStore store = service.store();
        long before = store.lookups();
        reportFor(50, service);

        // The head for the reading, the head for the row, and the window that expires.
        assertThat((store.lookups() - before) / (50.0 * DEVICES)).isLessThan(3.1);
        assertThat(storedWindows(service)).isLessThanOrEqualTo(4 * DEVICES);
    }

    @Test
    void aKeyThatUploadsManyWindowsAtOnceKeepsPaceToo() {
        Harness service = service(SUMS, TINY);
        for (int upload = 0; upload < 10; upload++) {
            IntStream.range(-12, 0)
                    .forEach(window -> service.send(reading(0, service.now() + window * 10 * Times.SECOND)));
            service.pass("2m");
        }
        assertThat(storedWindows(service)).isLessThanOrEqualTo(12);
    }

    @Test
    void aReadingIsTooLateHoweverManyWindowsBeforeItsOwnAreOverdue() {
        Harness service = service(SUMS, TINY);
        reportFor(3, service);
        long from = service.now() - Times.DAY;
        IntStream.range(0, 200).forEach(window -> service.send(reading(DEVICES, from + window * 10 * Times.SECOND)));
        service.pass("1m").send(reading(DEVICES, from + 1900 * Times.SECOND));
        assertThat(service.reasons()).containsExactly("too_late");
    }

    @Test
    void nothingExpiresWhileThatIsSuspended() {
        Harness service = service(SUMS, TINY);
        service.engine().context().timers().suspendExpiryWhile(() -> true);
        reportFor(10, service);
        assertThat(service.send(reading(0, Harness.START)).rejections()).isEmpty();
    }

    @Test
    void theWindowsOfASilentKeyStillGo() {
        Harness service = service(SUMS, TINY);
        reportFor(10, service);
        assertThat(storedWindows(service)).isPositive();
        assertThat(storedWindows(service.pass("121m"))).isZero();
    }

    @Test
    void aKeyIsDroppedOnTime() {
        Harness service = service(SUMS + "forget: 1m", TINY);
        reportFor(10, service);
        assertThat(service.pass("100s").flush().store().keys()).noneMatch(key -> key[0] == 'H');
    }

    @Test
    void aRevisedWindowHoldsUpNoLaterOne() {
        for (long heap : List.of(AMPLE, TINY)) {
            Harness service = service(SUMS, heap);
            reportFor(3, service);
            // The first window is kept until 63 s then, and the second until 50 s.
            service.send(reading(0, Harness.START)).pass("22s");
            service.send(reading(0, Harness.START)).send(reading(0, Harness.START + 10 * Times.SECOND));
            assertThat(service.reasons()).containsExactly("too_late");
            assertThat(service.rejections().get(0).detail()).contains("00:00:10");
        }
    }

    @Test
    void theSameReadingsAreTooLateWhateverTheHeap() {
        Seeds.repeat(20, random -> {
            String settings = Seeds.pick(random, SUMS, SUMS.replace("10s", "30s, every: 10s"), SUMS + "merge: {}\n")
                    + Seeds.pick(random, "", "forget: 2m");
            List<Harness> both = List.of(service(settings, AMPLE), service(settings, TINY));
            for (int step = 0; step < 300; step++) {
                long late = random.nextInt(4) == 0 ? random.nextInt(120) * Times.SECOND : 0;
                String message = reading(random.nextInt(3), both.get(0).now() - late);
                long pause = Seeds.pick(random, 1, 1, 2, 5, 40) * Times.SECOND;
                both.forEach(service -> service.send(message).pass(pause));
            }
            assertThat(both.get(1).rejections())
                    .isNotEmpty()
                    .isEqualTo(both.get(0).rejections());
            assertThat(both.get(1).finish().lastRows())
                    .isEqualTo(both.get(0).finish().lastRows());
        });
    }
}

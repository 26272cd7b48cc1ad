package weir.benchmark;

import static weir.benchmark.Benchmark.INPUT;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import weir.benchmark.Bench.Result;

/** What bills are made of, against the plain job: counters, and prices that are looked up. */
final class BillingBenchmark {
    private static final long MESSAGES = 12_000_000;
    private static final int COUNTERS = 1000;
    private static final int METERS = 10_000;
    private static final long MINUTE = 60_000;

    private static final String CYCLES = INPUT + """
            window: {size: 30m}
            cycles: {field: value}
            aggregates: {total: increase(value)}
            """;

    /** Its windows are those of the plain job, so that it computes as many rows. */
    private static final String BILL = INPUT + """
            lookup: {table: tariffs.csv, match: device_id, add: [tariff, price], since: valid_from}
            derive: {eur: kwh * price}
            window: {size: 1m, grace: 10s}
            aggregates: {kwh: sum(kwh), net: sum(eur), tariff: last(tariff)}
            compute:
              vat: round(net * 0.19, 2)
              gross: round(net + vat, 2)
              kw: kwh * 3600 / window_seconds
            """;

    private BillingBenchmark() {}

    static void measure(Bench bench, Result plain) throws Exception {
        Load registers = Load.registers(COUNTERS, MESSAGES);
        Benchmark.show("shared steps in quarter hours", timeSharedSteps(bench, registers, 15), plain);
        Benchmark.show("the same in minutes", timeSharedSteps(bench, registers, 1), plain);
        Benchmark.show("counters with cycles", timeCycles(bench, Load.meters(COUNTERS, MESSAGES)), plain);
        Benchmark.show(
                "the same, falling back all the time",
                timeCycles(bench, Load.jitteryMeters(COUNTERS, MESSAGES)),
                plain);
        Load meters = Load.consumption(METERS, MESSAGES);
        writeTariffs(bench, meters);
        Benchmark.show("a lookup with compute", bench.timeWeir(meters, BILL, "", meters.rows(MINUTE)), plain);
    }

    /** Without {@code forget}, the step to each closing message would be shared among the windows of a whole day. */
    private static Result timeSharedSteps(Bench bench, Load load, int minutes) throws Exception {
        String pipeline = INPUT + """
                window: {size: %dm, grace: 10s}
                forget: 12h
                aggregates: {kwh: increase(register)}
                """.formatted(minutes);
        return bench.timeWeir(load, pipeline, "", load.rows(minutes * MINUTE));
    }

    private static Result timeCycles(Bench bench, Load load) throws Exception {
        return bench.timeWeir(load, CYCLES, "", load.rows(Load.HALF_HOUR_MILLIS));
    }

    /** Four periods for each meter. One of them begins while its messages come. */
    private static void writeTariffs(Bench bench, Load meters) throws IOException {
        try (Writer table = Files.newBufferedWriter(bench.folder.resolve("tariffs.csv"))) {
            table.write("device_id,tariff,price,valid_from\n");
            for (int meter = 0; meter < meters.devices(); meter++) {
                Instant change = Instant.ofEpochMilli(Load.START_MILLIS + meter % 40 * MINUTE);
                int tariff = meter;
                for (String since : List.of("", "2024-07-01T00:00:00Z", change.toString(), "2025-07-01T00:00:00Z")) {
                    tariff = (tariff + 1) % 20;
                    table.write(meters.key(meter) + ",T" + tariff + ",0." + (20 + tariff) + "," + since + "\n");
                }
            }
        }
    }
}

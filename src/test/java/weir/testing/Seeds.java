package weir.testing;

import java.util.Random;
import java.util.function.Consumer;

/** Repeats a check with fixed seeds. {@code -Dweir.seeds=50} tries fifty times as many, and {@code -Dweir.seed=7} one. */
public final class Seeds {
    private Seeds() {}

    public static void repeat(int times, Consumer<Random> check) {
        Integer only = Integer.getInteger("weir.seed");
        int end = only != null ? only + 1 : times * Integer.getInteger("weir.seeds", 1);
        for (int seed = only != null ? only : 0; seed < end; seed++) {
            try {
                // Random's first numbers hardly differ between small seeds.
                check.accept(new Random(seed * 0x9E3779B97F4A7C15L));
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("with -Dweir.seed=" + seed + ": " + e.getMessage(), e);
            }
        }
    }

    @SafeVarargs
    public static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}

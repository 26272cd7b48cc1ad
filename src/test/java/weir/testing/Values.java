package weir.testing;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** Seeded values of every kind, and damage to do to bytes. */
public final class Values {
    private static final byte[] MARKS = Messages.utf8("\"'\\.,:[]{}()*$-+ 019eETZ\0");

    private Values() {}

    public static Value any(Random random) {
        return switch (random.nextInt(9)) {
            case 0 -> Seeds.pick(random, Value.NULL, Value.Bool.TRUE, Value.Bool.FALSE);
            case 1, 2 -> new Value.Text(text(random));
            case 3 ->
                new Value.Items(Stream.generate(() -> any(random))
                        .limit(random.nextInt(4))
                        .toList());
            case 4 -> object(random);
            default -> number(random);
        };
    }

    public static Fields object(Random random) {
        Fields.Builder fields = new Fields.Builder();
        for (int left = random.nextInt(4); left > 0; left--) {
            fields.put(text(random), any(random));
        }
        return fields.build();
    }

    public static String text(Random random) {
        return Seeds.pick(
                random,
                "",
                "a",
                "b",
                "a.b",
                "x y",
                "ü\"\\",
                "😀",
                "\uffff",
                "*",
                "$key",
                "[0]",
                "\n",
                "12",
                "1.0",
                "007",
                "12 kW",
                "1.0 V",
                "9,5 kW",
                "2025-01-01T01:00:00+01:00",
                "2025-01-01T00:00:00Z");
    }

    public static Num number(Random random) {
        return switch (random.nextInt(8)) {
            case 0 -> Num.of(random.nextLong());
            case 1 -> Num.of(new BigInteger(80, random).multiply(BigInteger.valueOf(random.nextInt(3) - 1)));
            case 2 -> Num.of(random.nextGaussian() * Math.pow(10, random.nextInt(16) - 6));
            case 3 -> Num.of((double) random.nextInt(3));
            case 4 -> Num.of(random.nextInt(1000) / 10.0);
            default -> Num.of(random.nextInt(20) - 5);
        };
    }

    /** With a few bytes changed, added or taken away. */
    public static byte[] damaged(Random random, byte[] whole) {
        byte[] bytes = whole.clone();
        for (int left = 1 + random.nextInt(3); left > 0 && bytes.length > 0; left--) {
            int at = random.nextInt(bytes.length);
            int kind = random.nextInt(8);
            if (kind == 0) {
                bytes = Arrays.copyOf(bytes, at);
            } else if (kind == 1) {
                System.arraycopy(bytes, at + 1, bytes, at, bytes.length - at - 1);
                bytes = Arrays.copyOf(bytes, bytes.length - 1);
            } else {
                if (kind < 4) {
                    bytes = Arrays.copyOf(bytes, bytes.length + 1);
                    System.arraycopy(bytes, at, bytes, at + 1, bytes.length - at - 1);
                }
                bytes[at] = random.nextBoolean() ? MARKS[random.nextInt(MARKS.length)] : (byte) random.nextInt();
            }
        }
        return bytes;
    }
}

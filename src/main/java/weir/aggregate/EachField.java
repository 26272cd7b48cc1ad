package weir.aggregate;

import java.util.Map;
import java.util.TreeMap;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.Fields;

/** A wildcard: one accumulator for each field that it met. Its result is an object of theirs, by name. */
final class EachField implements Accumulator {
    private final Call single;
    private final Map<String, Accumulator> fields = new TreeMap<>();

    EachField(Call call) {
        single = new Call(call.function(), call.input(), false, call.weight(), call.argument());
    }

    Accumulator of(String field) {
        return fields.computeIfAbsent(field, absent -> Accumulator.of(single));
    }

    @Override
    public void merge(Accumulator other) {
        ((EachField) other).fields.forEach((field, accumulator) -> of(field).merge(accumulator));
    }

    @Override
    public Fields result() {
        Fields.Builder results = new Fields.Builder();
        fields.forEach((field, accumulator) -> results.put(field, accumulator.result()));
        return results.build();
    }

    @Override
    public void write(Encoder out) {
        out.count(fields.size());
        fields.forEach((field, accumulator) -> accumulator.write(out.name(field)));
    }

    @Override
    public void read(Decoder in) {
        in.repeat(() -> of(in.name()).read(in));
    }
}

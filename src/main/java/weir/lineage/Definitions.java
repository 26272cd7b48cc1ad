package weir.lineage;

import java.util.Comparator;
import java.util.List;
import weir.codec.Decoder;
import weir.codec.Digest;
import weir.codec.Encoder;
import weir.lineage.Definition.Aspect;
import weir.value.Path;

/** All that one config does with readings, as far as a later config must know it to go on from its state. */
public record Definitions(List<Definition> all) {
    /** Sorted, so that the order in the config makes no difference. */
    public Definitions {
        all = all.stream()
                .distinct()
                .sorted(Comparator.comparing(Definition::aspect)
                        .thenComparing(definition -> definition.field().toString())
                        .thenComparingInt(Definition::digest))
                .toList();
    }

    /** Never 0 or 1, which {@link Provenance} reserves. */
    public int id() {
        return (int) new Digest().add(write(new Encoder()).toBytes()).value() | 2;
    }

    /** This config's definition of one aspect of the field, which another config must match. */
    Definition of(Aspect aspect, Path field) {
        int ofAllFields = 0;
        int own = 0;
        boolean named = false;
        for (Definition definition : all) {
            if (definition.aspect() == aspect && definition.field().depth() == 0) {
                ofAllFields += definition.digest();
            } else if (definition.aspect() == aspect && definition.field().overlaps(field)) {
                own += definition.digest();
                named |= field.startsWith(definition.field());
            }
        }
        return new Definition(aspect, field, named ? own : own + ofAllFields);
    }

    boolean meet(Definition needed) {
        if (!needed.aspect().tracks()) {
            return of(needed.aspect(), needed.field()).digest() == needed.digest();
        }
        return all.stream()
                .filter(one -> one.aspect() == needed.aspect() && one.digest() == needed.digest())
                .anyMatch(one -> holds(one.field(), needed.field()));
    }

    /** "All fields" are those of the message, and not those of the Kafka record. */
    private static boolean holds(Path outer, Path field) {
        return field.startsWith(outer) && (outer.depth() > 0 || !field.readsEnvelope());
    }

    /** Whether it keeps the latest values of any field. */
    public boolean merge() {
        return all.stream().anyMatch(definition -> definition.aspect() == Aspect.MERGED);
    }

    Encoder write(Encoder out) {
        return out.list(
                all,
                (one, into) ->
                        into.count(one.aspect().ordinal()).path(one.field()).signed(one.digest()));
    }

    static Definitions read(Decoder in) {
        return new Definitions(
                in.list(same -> new Definition(in.oneOf(Aspect.values()), in.path(), (int) in.signed())));
    }
}

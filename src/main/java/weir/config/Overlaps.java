package weir.config;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.aggregate.Aggregate;
import weir.config.yaml.Located;
import weir.expression.Derived;
import weir.message.InputSettings;
import weir.message.InputSettings.KeyField;
import weir.plan.PipelineSettings;
import weir.row.Row;
import weir.value.Path;
import weir.value.Wording;

/** Finds the settings of one pipeline that would write to the same place. */
final class Overlaps {
    private final PipelineSettings pipeline;
    private final OutputPlaces row = new OutputPlaces();

    Overlaps(PipelineSettings pipeline) {
        this.pipeline = pipeline;
    }

    void check(List<Located<KeyField>> key, List<Located<Path>> merged, List<Located<Path>> by, Results results) {
        checkKey(key);
        List<Located<Path>> free = by.stream().filter(this::canShow).toList();
        checkDerive(results.derive);
        checkMerged(merged);
        free.forEach(field -> row.reserve(field.value().inRow(), "the field " + field.value() + " of window.by"));
        for (Located<Aggregate> entry : results.aggregates) {
            Path output = entry.value().output();
            row.claim(output, "the aggregate " + output, entry.at());
        }
    }

    /** A field of {@code window.by} may be merged or derived too, but is neither of the key nor one of the row's own. */
    private boolean canShow(Located<Path> field) {
        String owner = row.ownerAround(field.value().inRow());
        if (owner != null) {
            String remedy = pipeline.keyNames().contains(field.value().toString())
                    ? "each key has episodes of its own, so leave it out"
                    : "give it another name with derive, and name that here";
            field.problem(Wording.quote(field.value().toString()) + " would overwrite " + owner + "; " + remedy);
        }
        return owner == null;
    }

    private void checkKey(List<Located<KeyField>> key) {
        RowColumns.ownFields(pipeline).stream()
                .filter(name -> !name.equals(Row.ESTIMATED))
                .forEach(name -> row.reserve(Path.of(name), "the row's own " + name));
        for (Located<KeyField> field : key) {
            String name = field.value().name();
            String owner = row.ownerAround(Path.of(name));
            if (owner != null) {
                field.problem("the name " + Wording.quote(name) + " is taken by " + owner
                        + "; choose names with a map, as in key: {other_name: "
                        + field.value().path() + "}");
            }
            row.reserve(Path.of(name), "the key field " + name);
        }
    }

    private void checkDerive(List<Located<Derived>> derive) {
        OutputPlaces record = new OutputPlaces();
        pipeline.input().keyNames().forEach(name -> record.reserve(Path.of(name), "the key field " + name));
        pipeline.input().keyPaths().forEach(path -> record.reserve(path, "the key field " + path));
        pipeline.input().timePaths().forEach(path -> record.reserve(path, "the time " + path));
        Map<Path, Integer> order = new HashMap<>();
        for (int at = 0; at < derive.size(); at++) {
            Located<Derived> entry = derive.get(at);
            Path output = entry.value().output();
            if (record.claim(output, "the derived field " + output, entry.at())
                    && (!RowColumns.showsDerived(pipeline) || row.isFree(output, entry.at()))) {
                order.put(output, at);
            }
        }
        for (int at = 0; at < derive.size(); at++) {
            Located<Derived> entry = derive.get(at);
            List<Path> inputs = entry.value().expression().inputs();
            for (Path read : inputs.stream().flatMap(Path::prefixes).toList()) {
                if (order.getOrDefault(read, at) > at) {
                    entry.problem("it reads " + read + ", which is derived after it; move that one up");
                }
            }
        }
    }

    private void checkMerged(List<Located<Path>> fields) {
        InputSettings input = pipeline.input();
        // Listing the key or the time changes nothing, and merged fields may lie within each other.
        List<Located<Path>> free = fields.stream()
                .filter(field -> !input.wholeKeyPaths().contains(field.value())
                        && !input.timePaths().contains(field.value()))
                .filter(field -> row.isFree(field.value().inRow(), field.at()))
                .toList();
        free.forEach(field -> row.reserve(field.value().inRow(), "the merged field " + field.value()));
    }
}

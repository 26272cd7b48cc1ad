package weir.config;

import java.util.List;
import weir.config.yaml.Located;
import weir.config.yaml.Setting;
import weir.expression.Derived;
import weir.expression.Expression;
import weir.plan.Computation;
import weir.plan.PipelineSettings;
import weir.row.Row;
import weir.value.Path;
import weir.value.Wording;

/** Checks that the formulas of one pipeline read only what is there where they run. */
record FormulaChecks(PipelineSettings pipeline) {
    /** For an expression outside of {@code derive}. Returns whether it does without the past. */
    static boolean refuseLookingBack(Expression expression, Setting at, String instead) {
        if (!expression.recalled().isEmpty()) {
            at.problem("prev and since work only under derive; " + instead);
        }
        return expression.recalled().isEmpty();
    }

    void checkDerive(List<Located<Derived>> derive, boolean lacksWindow) {
        for (Located<Derived> entry : derive) {
            Expression expression = entry.value().expression();
            Path output = entry.value().output();
            if (lacksWindow && !expression.recalled().isEmpty()) {
                entry.problem(
                        "prev and since need a window, which puts readings in order of time; add one, such as window: {size: 1h}");
            } else if (expression.recalled().contains(output) && !expression.readsNow(output)) {
                entry.problem("prev and since cannot read this entry's own results; if " + output
                        + " is a field of the records, give the result another name");
            }
        }
    }

    /** @param columns those of the rows so far, to which it adds the results */
    void checkCompute(List<Located<Derived>> compute, RowColumns columns) {
        OutputPlaces fixed = new OutputPlaces();
        pipeline.keyNames().forEach(name -> fixed.reserve(Path.of(name), "the key field " + name));
        RowColumns.ownFields(pipeline).stream()
                .filter(name -> !name.equals(Row.ESTIMATED))
                .forEach(name -> fixed.reserve(Path.of(name), "the row's own " + name));
        OutputPlaces figures = new OutputPlaces();
        pipeline.allAggregates()
                .forEach(entry -> figures.reserve(
                        entry.output(), "the aggregate " + entry.output() + ", which it does not read"));
        for (int at = 0; at < compute.size(); at++) {
            Located<Derived> entry = compute.get(at);
            Expression expression = entry.value().expression();
            Path output = entry.value().output();
            List<Path> later = compute.stream()
                    .skip(at + 1L)
                    .map(other -> other.value().output())
                    .toList();
            if (refuseLookingBack(
                    expression, entry.at(), "to compare a row with the one before it, derive in a roll-up")) {
                expression.inputs().forEach(input -> checkInput(new Located<>(input, entry.at()), columns, later));
            }
            if (fixed.claim(output, "the computed field " + output, entry.at())
                    && !expression.inputs().contains(output)) {
                figures.isFree(output, entry.at());
            }
            columns.add(output, true);
        }
    }

    private void checkInput(Located<Path> input, RowColumns columns, List<Path> computedLater) {
        Path field = input.value();
        boolean hasWindow = pipeline.hasWindowedRows();
        if (hasWindow && field.equals(Path.of(Row.REVISION))) {
            input.problem("it cannot read revision, which counts how often the row's figures have changed");
        } else if (field.equals(Path.of(Computation.WINDOW_SECONDS))) {
            if (!hasWindow) {
                input.problem("these rows have neither a window nor a span, and so no " + field);
            }
        } else if (!columns.listed().contains(field) && computedLater.stream().anyMatch(field::startsWith)) {
            input.problem("it reads " + field + ", which is computed after it; move that one up");
        } else if (!columns.allows(field)) {
            input.problem("the rows have no field " + Wording.quote(field.toString())
                    + Hints.nearestOrAll(field.toString(), columns.listed())
                    + (pipeline.window() == null
                            ? ""
                            : " (a field of the records gets there by an aggregate, such as last)"));
        }
    }
}

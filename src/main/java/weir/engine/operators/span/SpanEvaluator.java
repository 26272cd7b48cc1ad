package weir.engine.operators.span;

import java.util.Objects;
import weir.engine.OperatorContext;
import weir.engine.operators.window.Evaluation;
import weir.engine.operators.window.Evaluator;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.lineage.Provenance;
import weir.message.Reading;
import weir.plan.KnownFigures;
import weir.plan.Pipeline;
import weir.row.Row;
import weir.value.Fields;

/** A span's row has the fields of the record that counts, unless that is a tombstone. */
record SpanEvaluator(OperatorContext context) implements Evaluator {
    @Override
    public Evaluation evaluate(WindowedSeries series, Window window) {
        Reading record = window.records().isEmpty() ? null : window.records().get(0);
        Provenance provenance = window.provenance();
        if (record == null || record.isWithdrawal()) {
            return new Evaluation(null, null, 0, provenance, 0);
        }
        Pipeline pipeline = context.pipeline();
        provenance =
                context.plan().lineage().rollsUp() ? provenance.withRow(record.fields(), record.time()) : provenance;
        Fields key = pipeline.keyOf(series.key(), record.unquoted());
        long revision = window.emission().nextRevision();
        Fields figures =
                pipeline.fitted(series.key(), context.plan().ownFields().of(record.fields()));
        KnownFigures known = new KnownFigures(pipeline, context.history().mismatches(provenance)).ofRecord();
        boolean estimated = Objects.requireNonNull(record.span()).estimated();
        Row row = new Row(series.key(), key, window.key(), null, revision, figures, known.rowLineage(), estimated);
        return new Evaluation(pipeline.computed(row), null, 0, provenance, 0);
    }
}

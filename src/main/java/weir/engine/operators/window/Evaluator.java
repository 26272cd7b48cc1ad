package weir.engine.operators.window;

/** Works out a window's row from its contents and its neighbours. Asking changes no window and emits nothing, though it may fill a timeline's cache of partial aggregates. */
public interface Evaluator {
    Evaluation evaluate(WindowedSeries series, Window window);
}

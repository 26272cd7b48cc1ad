/** The operator that aggregates readings in tumbling windows or in cycles. */
package weir.engine.operators.timewindow;

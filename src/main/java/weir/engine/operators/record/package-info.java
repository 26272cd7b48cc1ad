/** The operator for pipelines without windows or spans: each record gives a row at once, and none is revised. */
package weir.engine.operators.record;

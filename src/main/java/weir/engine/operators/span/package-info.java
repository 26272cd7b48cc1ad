/** The operator for records that have a span and no window: each is a row, which a later record can replace. */
package weir.engine.operators.span;

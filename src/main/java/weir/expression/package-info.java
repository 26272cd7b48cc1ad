/** Parses and evaluates the expressions of {@code derive}. */
package weir.expression;

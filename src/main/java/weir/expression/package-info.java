/** Parses and evaluates the expressions of {@code derive}, {@code compute} and conditions. */
package weir.expression;

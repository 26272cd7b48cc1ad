/** A result row, and what a pipeline's {@code output} settings make of it. */
package weir.row;

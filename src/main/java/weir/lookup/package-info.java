/** Adds the columns of reference tables to records, as a pipeline's {@code lookup} says. */
package weir.lookup;

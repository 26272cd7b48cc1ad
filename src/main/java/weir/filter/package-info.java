/** Compares values, and tests them against the conditions and patterns that users write. */
package weir.filter;

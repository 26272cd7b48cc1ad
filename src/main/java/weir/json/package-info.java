/** Parses JSON within the limits of a message, and builds only the fields that a pipeline reads. */
package weir.json;

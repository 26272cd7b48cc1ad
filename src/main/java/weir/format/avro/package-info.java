/** Reads Avro messages and container files, by a plan that builds only the selected fields. */
package weir.format.avro;

/** The typed columns of a pipeline's rows, as a table, a sink's settings or a schema, and the rows in Avro. */
package weir.schema;

/** What Avro and Protobuf share: the form of a schema, the limits of a message, and the values that their types become. */
package weir.format;

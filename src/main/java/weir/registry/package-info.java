/** Talks to a schema registry that has Confluent's API, and keeps its schemas. */
package weir.registry;

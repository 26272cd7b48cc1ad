/** Writes a config from a sample of messages, for {@code weir init}. */
package weir.importer.init;

/** Reads YAML into a tree that knows its lines, and checks the names and types of settings. */
package weir.config.yaml;

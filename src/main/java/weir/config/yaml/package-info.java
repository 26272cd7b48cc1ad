/** Checks the names and types of the settings in a YAML file, and reports all problems with their lines. */
package weir.config.yaml;

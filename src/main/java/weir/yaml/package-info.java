/** Reads YAML into nodes that know their lines, with limits on depth and on what aliases expand to. */
package weir.yaml;

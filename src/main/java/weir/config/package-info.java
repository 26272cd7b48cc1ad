/** Turns a config or query file into checked settings, or into all of its problems at once. */
package weir.config;

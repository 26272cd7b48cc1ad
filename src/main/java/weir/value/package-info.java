/** Values, paths, times and filters, and their JSON. It depends on nothing else in weir. */
package weir.value;

/** JSON values, the paths into them, and the keys of series. It depends on nothing else in weir. */
package weir.value;

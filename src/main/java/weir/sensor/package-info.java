/** Makes sensors of a catalog's rows, and decodes and calibrates raw values by them. */
package weir.sensor;

/** Loads the sensor catalog, and decodes and calibrates raw values by it. */
package weir.sensor;

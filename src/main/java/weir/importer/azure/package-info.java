/** Writes a config from an aggregate stage of Azure IoT Data Processor. */
package weir.importer.azure;

/** Writes a query from an OctoMesh node. */
package weir.importer.octomesh;

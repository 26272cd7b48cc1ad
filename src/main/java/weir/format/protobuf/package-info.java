/** Reads Protobuf schemas, and messages by a plan that builds only the selected fields. */
package weir.format.protobuf;

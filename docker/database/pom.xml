<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars of Debezium's JDBC sink, for the Dockerfile beside this and for bin/sink-test. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>weir</groupId>
  <artifactId>jdbc-sink</artifactId>
  <version>0</version>
  <properties>
    <!-- The worker has its own Jackson, and fails on a plug-in that brings an older one. -->
    <excludeGroupIds>com.fasterxml.jackson.core</excludeGroupIds>
  </properties>
  <dependencies>
    <dependency>
      <groupId>io.debezium</groupId>
      <artifactId>debezium-connector-jdbc</artifactId>
      <version>3.3.1.Final</version>
    </dependency>
  </dependencies>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars of Apicurio's Avro converter, for bin/sink-test. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>weir</groupId>
  <artifactId>avro-converter</artifactId>
  <version>0</version>
  <properties>
    <excludeGroupIds>org.apache.kafka,org.slf4j</excludeGroupIds>
  </properties>
  <dependencies>
    <dependency>
      <groupId>io.apicurio</groupId>
      <artifactId>apicurio-registry-utils-converter</artifactId>
      <version>2.6.13.Final</version>
    </dependency>
  </dependencies>
</project>

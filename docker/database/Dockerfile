# A Kafka Connect worker with Debezium's JDBC sink, for the profile "database" of ../compose.yaml.

FROM docker.io/library/maven:3.9-eclipse-temurin-17 AS plugin
COPY pom.xml /source/
RUN mvn -B -q -f /source/pom.xml -DoutputDirectory=/jdbc org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies

FROM docker.io/apache/kafka:4.4.0
COPY --from=plugin /jdbc /opt/connect/jdbc
COPY worker.properties /etc/connect/
ENTRYPOINT ["/opt/kafka/bin/connect-standalone.sh", "/etc/connect/worker.properties"]
CMD ["/etc/connect/sink.json"]

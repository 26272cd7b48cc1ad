# From the top of the checkout: docker build -f docker/Dockerfile -t weir:0.2.0 .

ARG BUILDER=docker.io/library/maven:3.9-eclipse-temurin-17
# RocksDB needs glibc and libstdc++, and bin/weir needs bash.
ARG RUNTIME=docker.io/library/eclipse-temurin:17-jre-noble

FROM ${BUILDER} AS build
WORKDIR /source
COPY .mvn .mvn
COPY pom.xml ./
COPY bin bin
COPY docker/install docker/install
COPY src/main src/main
RUN --mount=type=cache,target=/root/.m2 mvn -B -q -Dquick -Dmaven.test.skip package && docker/install /opt/weir

FROM ${RUNTIME}
# Jars that are copied or mounted under /opt/weir/plugins join the class path.
COPY --from=build /opt/weir /opt/weir
RUN install -d -o 10001 -g 10001 /var/lib/weir
# RocksDB takes a quarter of the heap limit again, outside the heap.
ENV PATH=/opt/weir/bin:$PATH \
    KAFKA_STATE_DIR=/var/lib/weir/state \
    WEIR_JAVA_OPTS=-XX:MaxRAMPercentage=50
USER 10001:10001
# Only this and /tmp are written to. Native libraries are unpacked into /tmp, so it must allow execution.
VOLUME /var/lib/weir
EXPOSE 8080
ENTRYPOINT ["/opt/weir/bin/weir"]
CMD ["serve", "/etc/weir/weir.yaml"]

# From the repository's root:
#   mvn -pl server -am package -DskipTests
#   docker build -t rowcast-server:0.1.0-SNAPSHOT server
ARG BASE_IMAGE=eclipse-temurin:17-jre
FROM ${BASE_IMAGE}

WORKDIR /opt/rowcast
COPY target/rowcast-server.jar rowcast-server.jar

# Jars in this folder join the class path, such as the driver of MySQL or MariaDB, which the server's jar lacks.
ENV LOADER_PATH=/opt/rowcast/lib

# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
EXPOSE 8080

# No shell, so that SIGTERM reaches the JVM.
ENTRYPOINT ["java", "-jar", "/opt/rowcast/rowcast-server.jar"]

apiVersion: v2
name: rowcast
description: Runs the Rowcast server, or any Spring Boot application that uses the Rowcast starter.
type: application
version: 0.1.0
appVersion: 0.1.0-SNAPSHOT
keywords: [change-data-capture, live-queries, spring-boot]

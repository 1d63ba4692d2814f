# The server's defaults. An application.yml in the working directory, or the environment, overrides each of them.
spring:
  application:
    name: server
  main:
    banner-mode: "off"
  mvc:
    problemdetails:
      # An unknown path or method is answered as the routes' own errors are.
      enabled: true
  datasource:
    hikari:
      # Rowcast has connections of its own. The pool serves only its start.
      maximum-pool-size: 2
      minimum-idle: 0
  lifecycle:
    timeout-per-shutdown-phase: 15s

server:
  shutdown: graceful
  tomcat:
    # An open stream holds a connection and no thread.
    max-connections: 20000
    accept-count: 1000
    # Each stream keeps a buffer of this size.
    max-http-response-header-size: 2KB
    # Browsers send these unescaped, as in ?ids={1,2}.
    relaxed-query-chars: ["{", "}", "[", "]", "|", "^", "`", "\\"]

management:
  endpoint:
    health:
      probes:
        enabled: true
      group:
        readiness:
          include: readinessState, rowcast
  health:
    db:
      # The rowcast indicator shows an outage too, and does not wait for a connection to say so.
      enabled: false

rowcast:
  http:
    enabled: true

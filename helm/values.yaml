# docs/kubernetes.md in the Rowcast repository explains these.

# One replica holds the lease and captures. All of them serve requests.
replicaCount: 2

image:
  # No image is published. Build the server's from server/Dockerfile, or name your application's.
  repository: rowcast-server
  # Default: the chart's appVersion.
  tag: ""
  # sha256:..., in place of the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# An application.yml, which overrides the image's own. It goes into a ConfigMap, so passwords belong in secretEnv.
config: {}
#  spring:
#    datasource:
#      url: jdbc:postgresql://postgres/shop
#      username: shop
#  rowcast:
#    source:
#      name: shop
#      tables: [orders]

# Environment variables from Secrets that exist already.
secretEnv: {}
#  SPRING_DATASOURCE_PASSWORD: {name: shop-database, key: password}

# Plain environment variables, by name. They override those that the chart sets.
env: {}
envFrom: []

# Becomes JAVA_TOOL_OPTIONS.
javaOptions: -XX:MaxRAMPercentage=70 -XX:+ExitOnOutOfMemoryError

ports:
  http: 8080
  # Health and metrics, which need no principal. The Service leaves this port out. It may be the same as http.
  management: 8081

service:
  type: ClusterIP
  port: 80
  annotations: {}

# Each is a Kubernetes probe. Set one to null to leave it out.
startupProbe:
  httpGet: {path: /actuator/health/liveness, port: management}
  periodSeconds: 5
  timeoutSeconds: 3
  failureThreshold: 60
livenessProbe:
  httpGet: {path: /actuator/health/liveness, port: management}
  periodSeconds: 10
  timeoutSeconds: 5
  failureThreshold: 6
readinessProbe:
  httpGet: {path: /actuator/health/readiness, port: management}
  periodSeconds: 5
  timeoutSeconds: 3
  failureThreshold: 4

# The termination grace is their sum, and 10 s.
shutdown:
  # The pod goes on serving while Services and proxies drop it.
  delaySeconds: 5
  # For requests that are under way: spring.lifecycle.timeout-per-shutdown-phase.
  requestsSeconds: 15
  # For listeners, and for storing the position: rowcast.shutdown-timeout.
  rowcastSeconds: 10

# The only places that the process can write. A pod that passes a size is evicted.
scratch:
  tmpMiB: 256
  # Backlogs and snapshots may take half. The rest is for large transactions.
  spillMiB: 4096

resources:
  requests:
    cpu: 500m
    memory: 1Gi
  limits:
    memory: 1Gi

podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

# Needs the Prometheus Operator. Also exposes /actuator/prometheus.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile:
    type: RuntimeDefault
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities:
    drop: [ALL]

# Rowcast does not use the Kubernetes API.
serviceAccountName: ""
automountServiceAccountToken: false

fullnameOverride: ""
podAnnotations: {}
podLabels: {}
# The image lacks the drivers of MySQL and MariaDB. Mount a volume with yours at /opt/rowcast/lib, or build an image that has it there.
volumes: []
volumeMounts: []
nodeSelector: {}
tolerations: []
# Default: replicas prefer different nodes.
affinity: {}
topologySpreadConstraints: []

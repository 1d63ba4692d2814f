{{- if .Values.serviceMonitor.enabled -}}
# A Service of its own, so that a load balancer in front of the other does not publish the management port.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "rowcast.fullname" . }}-metrics
  labels:
    {{- include "rowcast.labels" . | nindent 4 }}
    app.kubernetes.io/component: metrics
spec:
  clusterIP: None
  # A pod's metrics matter most while it is not ready.
  publishNotReadyAddresses: true
  selector:
    {{- include "rowcast.selector" . | nindent 4 }}
  ports:
    - name: management
      port: {{ int .Values.ports.management }}
      targetPort: management
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "rowcast.fullname" . | quote }}
  labels:
    {{- merge (dict) (.Values.serviceMonitor.labels | default dict) (include "rowcast.labels" . | fromYaml) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "rowcast.selector" . | nindent 6 }}
      app.kubernetes.io/component: metrics
  endpoints:
    - port: management
      path: /actuator/prometheus
      interval: {{ .Values.serviceMonitor.interval }}
{{- end }}

apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "rowcast.fullname" . | quote }}
  labels:
    {{- include "rowcast.labels" . | nindent 4 }}
data:
  application.yml: |
    {{- include "rowcast.config" . | nindent 4 }}

apiVersion: v1
kind: Service
metadata:
  name: {{ include "rowcast.fullname" . | quote }}
  labels:
    {{- include "rowcast.labels" . | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "rowcast.selector" . | nindent 4 }}
  ports:
    - name: http
      port: {{ int .Values.service.port }}
      targetPort: {{ int .Values.ports.http }}

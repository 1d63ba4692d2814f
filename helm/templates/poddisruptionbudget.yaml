{{- if .Values.podDisruptionBudget.enabled -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "rowcast.fullname" . | quote }}
  labels:
    {{- include "rowcast.labels" . | nindent 4 }}
spec:
  maxUnavailable: {{ toYaml .Values.podDisruptionBudget.maxUnavailable }}
  selector:
    matchLabels:
      {{- include "rowcast.selector" . | nindent 6 }}
{{- end }}

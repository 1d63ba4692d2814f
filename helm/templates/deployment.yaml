{{- $shutdown := .Values.shutdown -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "rowcast.fullname" . | quote }}
  labels:
    {{- include "rowcast.labels" . | nindent 4 }}
spec:
  replicas: {{ int .Values.replicaCount }}
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  selector:
    matchLabels:
      {{- include "rowcast.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "rowcast.labels" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      annotations:
        # A changed configuration replaces the pods.
        {{- merge (dict "checksum/config" (include "rowcast.config" . | sha256sum)) (.Values.podAnnotations | default dict) | toYaml | nindent 8 }}
    spec:
      terminationGracePeriodSeconds: {{ add $shutdown.delaySeconds $shutdown.requestsSeconds $shutdown.rowcastSeconds 10 }}
      # Spring would read their variables as properties: a Service named "rowcast-store" would set ROWCAST_STORE_PORT.
      enableServiceLinks: false
      automountServiceAccountToken: {{ .Values.automountServiceAccountToken | default false }}
      {{- with .Values.serviceAccountName }}
      serviceAccountName: {{ quote . }}
      {{- end }}
      {{- with .Values.podSecurityContext }}
      securityContext:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: rowcast
          {{- if .Values.image.digest }}
          image: "{{ .Values.image.repository }}@{{ .Values.image.digest }}"
          {{- else }}
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          {{- end }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          ports:
            {{- if ne (int .Values.ports.http) (int .Values.ports.management) }}
            - name: http
              containerPort: {{ int .Values.ports.http }}
            {{- end }}
            - name: management
              containerPort: {{ int .Values.ports.management }}
          env:
            {{- include "rowcast.env" . | trim | nindent 12 }}
          {{- range $field := list "envFrom" "startupProbe" "livenessProbe" "readinessProbe" "resources" "securityContext" }}
          {{- with get $.Values $field }}
          {{ $field }}:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- end }}
          {{- with int $shutdown.delaySeconds }}
          lifecycle:
            preStop:
              {{- if semverCompare ">=1.30-0" $.Capabilities.KubeVersion.Version }}
              sleep:
                seconds: {{ . }}
              {{- else }}
              exec:
                command: [sleep, {{ quote . }}]
              {{- end }}
          {{- end }}
          volumeMounts:
            - name: config
              mountPath: /etc/rowcast
              readOnly: true
            - name: tmp
              mountPath: /tmp
            - name: spill
              mountPath: /var/lib/rowcast/spill
            {{- with .Values.volumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: config
          configMap:
            name: {{ include "rowcast.fullname" . | quote }}
        - name: tmp
          emptyDir:
            sizeLimit: {{ int .Values.scratch.tmpMiB }}Mi
        - name: spill
          emptyDir:
            sizeLimit: {{ int .Values.scratch.spillMiB }}Mi
        {{- with .Values.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints" }}
      {{- with get $.Values $field }}
      {{ $field }}:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      {{- if not .Values.affinity }}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels:
                    {{- include "rowcast.selector" . | nindent 20 }}
      {{- end }}

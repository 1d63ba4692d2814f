{{/* Short enough for the suffix of the metrics Service. */}}
{{- define "rowcast.fullname" -}}
{{- $own := contains .Chart.Name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) -}}
{{- .Values.fullnameOverride | default $own | trunc 55 | trimSuffix "-" -}}
{{- end }}

{{- define "rowcast.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "rowcast.labels" -}}
{{ include "rowcast.selector" . }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{/* The application.yml. */}}
{{- define "rowcast.config" -}}
{{- $config := deepCopy (.Values.config | default dict) -}}
{{- /* Helm reads the key "on" as the boolean true. */ -}}
{{- range $subscription := dig "rowcast" "subscriptions" dict $config -}}
{{- if and (kindIs "map" $subscription) (hasKey $subscription "true") -}}
{{- $_ := set $subscription "on" (get $subscription "true") -}}
{{- $_ := unset $subscription "true" -}}
{{- end -}}
{{- end -}}
{{- $yaml := toYaml $config -}}
{{- if regexMatch `(?mi)^ *\S*password\]?['"]?: ['"]?[^$'"\s]|jdbc:\S*[?&;]password=[^$]` $yaml -}}
{{- fail "config holds a password, which would be readable in a ConfigMap. Name a Secret in secretEnv, such as SPRING_DATASOURCE_PASSWORD: {name: shop-database, key: password}" -}}
{{- end -}}
{{- $yaml -}}
{{- end }}

{{/* The container's variables, each name once: the chart's, unless env or secretEnv has that name. */}}
{{- define "rowcast.env" -}}
{{- $plain := dict
      "JAVA_TOOL_OPTIONS" (.Values.javaOptions | default "")
      "SPRING_CONFIG_ADDITIONALLOCATION" "file:/etc/rowcast/application.yml"
      "SERVER_PORT" (.Values.ports.http | int | toString)
      "MANAGEMENT_SERVER_PORT" (.Values.ports.management | int | toString)
      "SPRING_LIFECYCLE_TIMEOUTPERSHUTDOWNPHASE" (printf "%ds" (int .Values.shutdown.requestsSeconds))
      "ROWCAST_SHUTDOWNTIMEOUT" (printf "%ds" (int .Values.shutdown.rowcastSeconds))
      "ROWCAST_DELIVERY_SPILLDIRECTORY" "/var/lib/rowcast/spill"
      "ROWCAST_DELIVERY_BACKLOGDISK" (printf "%dMB" (div .Values.scratch.spillMiB 2)) -}}
{{- /* A list of endpoints in config stands. */ -}}
{{- if and .Values.serviceMonitor.enabled (not (regexMatch `(?m)exposure(\.|:\s+(exclude:.*\s+)?)include:` (include "rowcast.config" .))) -}}
{{- $_ := set $plain "MANAGEMENT_ENDPOINTS_WEB_EXPOSURE_INCLUDE" "health,prometheus" -}}
{{- end -}}
{{- range $name, $value := .Values.env -}}
{{- $_ := set $plain $name $value -}}
{{- end -}}
{{- /* Secrets come first, so that a plain value can refer to one as $(NAME). */ -}}
{{- range $name, $secret := .Values.secretEnv }}
{{- $_ := unset $plain $name }}
- name: {{ $name | quote }}
  valueFrom:
    secretKeyRef:
      {{- toYaml $secret | nindent 6 }}
{{- end }}
{{- range $name, $value := $plain }}
- name: {{ $name | quote }}
  value: {{ $value | quote }}
{{- end }}
{{- end }}

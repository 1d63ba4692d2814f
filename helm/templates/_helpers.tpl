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

{{/* Fails if the value under this name is a password, or holds one in a JDBC URL, a JAAS line or a system property. */}}
{{- define "rowcast.refusePassword" -}}
{{- $text := toString .value -}}
{{- $named := and (regexMatch `(?i)(password|client[-_]?secret)\]?$` .name) (not (regexMatch `^config\.rowcast\.(http\.queries|views)\.` .name)) -}}
{{- $given := not (or (kindIs "invalid" .value) (kindIs "bool" .value) (regexMatch `^($|\$[{(])` $text)) -}}
{{- $inside := regexMatch `(?is)(jdbc:\S*|(^|\s)-D\S*|LoginModule\s.*)password=["']?([^$"'&;\s]|\$[^{(])` $text -}}
{{- if or (and $named $given) $inside -}}
{{- fail (printf "%s holds a password, which anybody who may read the manifests would see. Name a Secret in secretEnv, such as SPRING_DATASOURCE_PASSWORD: {name: shop-database, key: password}" .name) -}}
{{- end -}}
{{- end }}

{{/* Checks and mends a part of config, and adds the dotted name of each of its values to names. */}}
{{- define "rowcast.visit" -}}
{{- if kindIs "map" .value -}}
{{- /* Helm reads the key "on" as the boolean true. */ -}}
{{- if and (hasKey .value "true") (regexMatch `^config\.rowcast\.subscriptions\.?(\[.*\]|[^.]+)$` .name) -}}
{{- $_ := set .value "on" (get .value "true") -}}
{{- $_ := unset .value "true" -}}
{{- end -}}
{{- range $key, $value := .value -}}
{{- include "rowcast.visit" (dict "name" (printf "%s.%s" $.name $key) "value" $value "names" $.names) -}}
{{- end -}}
{{- else if kindIs "slice" .value -}}
{{- range $value := .value -}}
{{- include "rowcast.visit" (dict "name" $.name "value" $value "names" $.names) -}}
{{- end -}}
{{- else -}}
{{- include "rowcast.refusePassword" . -}}
{{- $_ := set .names .name true -}}
{{- end -}}
{{- end }}

{{/* The application.yml. */}}
{{- define "rowcast.config" -}}
{{- $config := deepCopy (.Values.config | default dict) -}}
{{- include "rowcast.visit" (dict "name" "config" "value" $config "names" dict) -}}
{{- toYaml $config -}}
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
{{- $names := dict -}}
{{- include "rowcast.visit" (dict "name" "config" "value" (deepCopy (.Values.config | default dict)) "names" $names) -}}
{{- if and .Values.serviceMonitor.enabled (not (hasKey $names "config.management.endpoints.web.exposure.include")) -}}
{{- $_ := set $plain "MANAGEMENT_ENDPOINTS_WEB_EXPOSURE_INCLUDE" "health,prometheus" -}}
{{- end -}}
{{- include "rowcast.refusePassword" (dict "name" "javaOptions" "value" .Values.javaOptions) -}}
{{- range $name, $value := .Values.env -}}
{{- include "rowcast.refusePassword" (dict "name" (printf "env.%s" $name) "value" $value) -}}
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

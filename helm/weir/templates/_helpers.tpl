{{/* A StatefulSet's name may have 52 characters. */}}
{{- define "weir.name" -}}
{{- ternary .Release.Name (printf "%s-weir" .Release.Name) (contains "weir" .Release.Name) | trunc 52 | trimSuffix "-" -}}
{{- end -}}

{{- define "weir.selector" -}}
app.kubernetes.io/name: weir
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "weir.labels" -}}
{{ include "weir.selector" . }}
app.kubernetes.io/version: {{ .Values.image.tag | default .Chart.AppVersion | splitList "@" | first | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{- define "weir.config" -}}
{{- if regexMatch "^\\s*\\{" .Values.config -}}
{{- fail "config: write it as block YAML and not as JSON, since the chart appends to it" -}}
{{- end -}}
{{- if regexMatch "(?m)^http\\s*:" .Values.config -}}
{{- fail "config: leave out the http section, which the chart writes; token.secretName sets its token" -}}
{{- end -}}
{{- if gt (len .Values.config) 200000 -}}
{{- fail "config: it must be under 200 kB, since it becomes an annotation; put tables into files" -}}
{{- end -}}
{{ .Values.config | trimPrefix "\ufeff" | replace "\r\n" "\n" | trim }}

http:
  host: 0.0.0.0
  port: 8080
  advertise: ${POD_NAME}.{{ include "weir.name" . }}-pods.{{ .Release.Namespace }}.svc:8080
{{- if .Values.token.secretName }}
  token: ${WEIR_HTTP_TOKEN}
{{- end }}
{{- end -}}

{{- define "weir.containerSecurity" -}}
readOnlyRootFilesystem: true
allowPrivilegeEscalation: false
capabilities: {drop: [ALL]}
{{- end -}}

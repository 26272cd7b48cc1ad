{{- if hasKey .Values.files "weir.yaml" }}
{{- fail "files: weir.yaml is the name of the config itself" }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "weir.name" . }}
  labels:
    {{- include "weir.labels" . | nindent 4 }}
data:
  weir.yaml: |
    {{- include "weir.config" . | nindent 4 }}
  {{- range $name, $text := .Values.files }}
  {{ $name | quote }}: {{ $text | toJson }}
  {{- end }}

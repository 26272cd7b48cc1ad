{{- if hasKey .Values.files "weir.yaml" }}
{{- fail "files: weir.yaml is the name of the config itself" }}
{{- end }}
# A change to these reaches the running pods, which reload them. The config is in the pods' template instead.
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "weir.name" . }}-files
  labels:
    {{- include "weir.labels" . | nindent 4 }}
data: {{ toJson .Values.files }}

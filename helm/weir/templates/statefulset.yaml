{{- range list "POD_NAME" "WEIR_HTTP_TOKEN" "KAFKA_GROUP_INSTANCE_ID" "KAFKA_SESSION_TIMEOUT_MS" "KAFKA_NUM_STANDBY_REPLICAS" "KAFKA_STATE_DIR" }}
{{- if or (hasKey $.Values.env .) (hasKey $.Values.secretEnv .) }}
{{- fail (printf "%s is set by the chart; see values.yaml" .) }}
{{- end }}
{{- end }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ include "weir.name" . }}
  labels:
    {{- include "weir.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  serviceName: {{ include "weir.name" . }}-pods
  # In order, the first pod would restore every partition alone, and one that waits for a topic would hold up the rest.
  # Updates still go one pod at a time.
  podManagementPolicy: Parallel
  # A pod that is back can be ready for a moment before its group rebalances.
  minReadySeconds: 15
  selector:
    matchLabels:
      {{- include "weir.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "weir.labels" . | nindent 8 }}
      annotations:
        # Part of the template, so a pod that an update has not reached keeps its config, also if it is replaced.
        weir/config: {{ include "weir.config" . | toJson }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      # A Service named kafka would set KAFKA_* variables.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 45
      {{- with .Values.serviceAccountName }}
      serviceAccountName: {{ . | quote }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ . | quote }}
        {{- end }}
      {{- end }}
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity:
        {{- if .Values.affinity }}
        {{- toYaml .Values.affinity | nindent 8 }}
        {{- else }}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels:
                    {{- include "weir.selector" . | nindent 20 }}
        {{- end }}
      initContainers:
        {{- range $name, $plugin := .Values.plugins }}
        {{- if $plugin.image }}
        - name: plugin-{{ $name }}
          image: {{ $plugin.image | quote }}
          command: [cp, -RL, {{ $plugin.path | quote }}, /weir-plugin/]
          resources: {{ toJson $.Values.resources }}
          securityContext:
            {{- include "weir.containerSecurity" $ | nindent 12 }}
          volumeMounts:
            - {name: plugin-{{ $name }}, mountPath: /weir-plugin}
        {{- end }}
        {{- end }}
      containers:
        - name: weir
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [serve, /etc/weir/weir.yaml]
          ports:
            - {name: http, containerPort: 8080}
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: KAFKA_GROUP_INSTANCE_ID
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: KAFKA_SESSION_TIMEOUT_MS
              value: {{ mul .Values.sessionTimeoutSeconds 1000 | quote }}
            - name: KAFKA_NUM_STANDBY_REPLICAS
              value: {{ .Values.standbys | quote }}
            - name: KAFKA_STATE_DIR
              value: /var/lib/weir/state
            {{- with .Values.token.secretName }}
            - name: WEIR_HTTP_TOKEN
              valueFrom: {secretKeyRef: {name: {{ . | quote }}, key: {{ $.Values.token.key | quote }} }}
            {{- end }}
            {{- range $name, $from := .Values.secretEnv }}
            - name: {{ $name | quote }}
              valueFrom: {secretKeyRef: {name: {{ $from.secretName | quote }}, key: {{ $from.key | quote }} }}
            {{- end }}
            {{- range $name, $value := .Values.env }}
            - name: {{ $name | quote }}
              value: {{ $value | quote }}
            {{- end }}
          startupProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 2
            failureThreshold: 60
          # A restart cures neither a long restore nor a cluster that is away, so those only make a pod unready.
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          # One pipeline that does not run must not take the others' API away. Nor must a short rebalance of them all.
          readinessProbe:
            httpGet: {path: /health/serving, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            {{- include "weir.containerSecurity" . | nindent 12 }}
          volumeMounts:
            - {name: config, mountPath: /etc/weir, readOnly: true}
            - {name: state, mountPath: /var/lib/weir}
            - {name: tmp, mountPath: /tmp}
            {{- range $name, $plugin := .Values.plugins }}
            - {name: plugin-{{ $name }}, mountPath: /opt/weir/plugins/{{ $name }}, readOnly: true}
            {{- end }}
            {{- range $at, $secret := .Values.secretFiles }}
            - {name: secret-{{ $at }}, mountPath: /etc/weir-secrets/{{ $secret }}, readOnly: true}
            {{- end }}
      volumes:
        - name: config
          projected:
            sources:
              - downwardAPI:
                  items:
                    - {path: weir.yaml, fieldRef: {fieldPath: "metadata.annotations['weir/config']"}}
              - configMap: {name: {{ include "weir.name" . }}-files}
        {{- range $name, $plugin := .Values.plugins }}
        - name: plugin-{{ $name }}
          {{- $plugin.volume | default (dict "emptyDir" dict) | toYaml | nindent 10 }}
        {{- end }}
        # For the native code that RocksDB and the compression libraries unpack.
        - {name: tmp, emptyDir: {}}
        {{- range $at, $secret := .Values.secretFiles }}
        - name: secret-{{ $at }}
          secret: {secretName: {{ $secret | quote }} }
        {{- end }}
        {{- if not .Values.persistence.enabled }}
        - {name: state, emptyDir: {}}
        {{- end }}
  {{- if .Values.persistence.enabled }}
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.persistence.storageClass }}
        storageClassName: {{ . | quote }}
        {{- end }}
        resources:
          requests:
            storage: {{ .Values.persistence.size }}
  {{- end }}

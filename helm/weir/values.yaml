# Required. weir's config as YAML text: --set-file config=weir.yaml. The chart adds the http section.
# It is text because Helm would sort a map, and the order of key fields, derived values and aggregates matters.
config: ""

# Files that the config names, such as a sensor catalog, by name. weir reloads them without a restart.
# Only the .avsc and .proto files of input.schema are read once, at the start.
files: {}

# Jars for Kafka's clients, such as a login module, by a name of your choice. Each comes from an image that has cp, or a volume:
#   iam: {image: registry.example.com/msk-iam:2.3, path: /jars}
#   vault: {volume: {persistentVolumeClaim: {claimName: vault-provider}}}
plugins: {}

image:
  # Required. Where you have pushed the image that docker/Dockerfile builds.
  repository: ""
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

replicas: 2
# Warm copies of each partition's state on other pods. With too few pods there are fewer.
standbys: 1
# A pod that is back within this time keeps its partitions. A lost one holds them up for as long.
sessionTimeoutSeconds: 45

# A key of a Secret of yours, with the token for the API and the console. Without it only health and metrics are served.
token:
  secretName: ""
  key: token

# Variables from Secrets of yours: {KAFKA_SASL_JAAS_CONFIG: {secretName: weir-kafka, key: jaas}}
# The config can use them too, as in registry: {url: ..., basic_auth: "${REGISTRY_LOGIN}"}
secretEnv: {}
# Names of Secrets of yours, each mounted at /etc/weir-secrets/NAME, for certificates and keys, such as registry.ca.
secretFiles: []
# Plain variables: {WEIR_LOG_FORMAT: json}
env: {}

persistence:
  # Without it, a pod that is replaced restores all of its state from Kafka.
  enabled: true
  size: 10Gi
  storageClass: ""

resources:
  requests: {cpu: "1", memory: 2Gi}
  # The heap is half of this.
  limits: {memory: 2Gi}

serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}

serviceAccountName: ""
podAnnotations: {}
nodeSelector: {}
tolerations: []
# Default: pods prefer nodes of their own, so that a standby outlives its original.
affinity: {}

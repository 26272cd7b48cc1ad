# A secured cluster, with every option of the chart in use.
image:
  repository: registry.example.com/weir
  pullSecrets: [registry]
replicas: 3
token: {secretName: weir}
secretEnv:
  KAFKA_SASL_JAAS_CONFIG: {secretName: weir, key: jaas}
secretFiles: [kafka-ca]
env: {WEIR_LOG_FORMAT: json}
persistence: {storageClass: ssd}
serviceMonitor:
  enabled: true
  labels: {release: prometheus}
serviceAccountName: weir
podAnnotations: {team: metering}
nodeSelector: {kubernetes.io/os: linux}
tolerations: [{key: dedicated, operator: Exists}]
plugins:
  iam: {image: registry.example.com/msk-iam:2.3, path: /jars}
  vault: {volume: {persistentVolumeClaim: {claimName: vault-provider}}}
files:
  sensors.csv: |
    device_id,input_label,sensor_id,divider
    truck-1,fuel,1,10
config: |
  kafka:
    bootstrap.servers: kafka.example.com:9093
    topic.min.insync.replicas: 2
    security.protocol: SASL_SSL
    sasl.mechanism: SCRAM-SHA-512
    ssl.truststore.type: PEM
    ssl.truststore.location: /etc/weir-secrets/kafka-ca/ca.crt
  pipelines:
    - name: tanks
      input: {topic: probes, key: [device_id, sensor_name], time: ts}
      sensors: {catalog: sensors.csv}
      window: {size: 1h}
      output: {topic: tanks-1h}

# For the API and the console. A pod answers for all partitions of the pipelines that it runs.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "weir.name" . }}
  labels:
    {{- include "weir.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "weir.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
# Each pod's own name, for the other pods and for Prometheus. Both must reach a pod that is not ready, too.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "weir.name" . }}-pods
  labels:
    {{- include "weir.labels" . | nindent 4 }}
    app.kubernetes.io/component: pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "weir.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}

# Alert rules for weir. docs/monitoring.md says what to do about each.

groups:
  - name: weir
    rules:
      - alert: WeirDown
        expr: up{job=~".*weir.*"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: WeirNotReady
        expr: weir_ready == 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.pipeline }} does not run on {{ $labels.instance }}; /health/ready says why."

      - alert: WeirLagging
        expr: max by (job, pipeline) (weir_lag_seconds) > 120
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }} is behind its input, so its rows are late."

      - alert: WeirInputSilent
        expr: |
          sum by (job, pipeline) (rate(weir_messages_total[1h])) == 0
          and sum by (job, pipeline) (rate(weir_messages_total[1h] offset 1h)) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }} has had no message for an hour, after an hour with many."

      - alert: WeirRejecting
        expr: |
          sum by (job, pipeline) (rate(weir_messages_total{outcome=~"rejected|partial"}[10m]))
          / sum by (job, pipeline) (rate(weir_messages_total[10m])) > 0.05
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }} rejects over 5% of its messages; see the dead letters."

      - alert: WeirReadingsTooLate
        expr: sum by (job, pipeline) (increase(weir_rejections_total{reason="too_late"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }} has rows that lack late readings; weir backfill adds them."

      - alert: WeirInputLost
        expr: max by (job, pipeline) (max_over_time(weir_input_lost_timestamp_seconds[1d])) > time() - 86400 > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.pipeline }} has lost input; its dead letters name the offsets."

      - alert: WeirDiskFilling
        expr: |
          min by (job, instance) (weir_state_free_bytes)
          < sum by (job, instance) (weir_state_bytes) / 2 + 256 * 1024 * 1024
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is short of room for its state."

# promtool test rules alerts-test.yaml
# In each case "bad" must raise the alert, and "good" comes close and must not.

rule_files: [alerts.yaml]

tests:
  - name: an instance is down, and one restarts
    interval: 1m
    input_series:
      - {series: 'up{job="weir", instance="bad"}', values: 0x10}
      - {series: 'up{job="weir", instance="good"}', values: 1x6 0x3}
      - {series: 'up{job="other", instance="good"}', values: 0x10}
    alert_rule_test:
      - alertname: WeirDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: weir, instance: bad}
            exp_annotations: {summary: bad does not answer.}

  - name: a pipeline stands still, and one restores its state
    interval: 1m
    input_series:
      - {series: 'weir_ready{pipeline="bad", instance="a"}', values: 0x20}
      - {series: 'weir_ready{pipeline="good", instance="a"}', values: 1x9 0x10}
    alert_rule_test:
      - alertname: WeirNotReady
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, pipeline: bad, instance: a}
            exp_annotations: {summary: bad does not run on a; /health/ready says why.}

  - name: one instance falls behind, and a burst passes
    interval: 1m
    input_series:
      - {series: 'weir_lag_seconds{pipeline="bad", instance="a"}', values: 1x20}
      - {series: 'weir_lag_seconds{pipeline="bad", instance="b"}', values: 0+60x20}
      - {series: 'weir_lag_seconds{pipeline="good", instance="a"}', values: 1x14 300x5}
    alert_rule_test:
      - alertname: WeirLagging
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, pipeline: bad}
            exp_annotations: {summary: "bad is behind its input, so its rows are late."}

  - name: a fleet falls silent, and a rare sender pauses
    interval: 1m
    input_series:
      - {series: 'weir_messages_total{pipeline="bad"}', values: 0+600x60 36000x80}
      - {series: 'weir_messages_total{pipeline="good"}', values: 0+1x60 60x80}
    alert_rule_test:
      - alertname: WeirInputSilent
        eval_time: 130m
        exp_alerts:
          - exp_labels: {severity: warning, pipeline: bad}
            exp_annotations: {summary: "bad has had no message for an hour, after an hour with many."}

  - name: a tenth of the messages are rejected, and a hundredth
    interval: 1m
    input_series:
      - {series: 'weir_messages_total{pipeline="bad", outcome="counted"}', values: 0+90x30}
      - {series: 'weir_messages_total{pipeline="bad", outcome="rejected"}', values: 0+10x30}
      - {series: 'weir_messages_total{pipeline="good", outcome="filtered"}', values: 0+99x30}
      - {series: 'weir_messages_total{pipeline="good", outcome="rejected"}', values: 0+1x30}
    alert_rule_test:
      - alertname: WeirRejecting
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, pipeline: bad}
            exp_annotations: {summary: bad rejects over 5% of its messages; see the dead letters.}

  - name: one reading is too late, and a counter restarts
    interval: 1m
    input_series:
      - {series: 'weir_rejections_total{pipeline="bad", reason="too_late"}', values: 0x5 1x5}
      - {series: 'weir_rejections_total{pipeline="good", reason="too_late"}', values: 7x5 0x5}
      - {series: 'weir_rejections_total{pipeline="good", reason="malformed"}', values: 0+1x10}
    alert_rule_test:
      - alertname: WeirReadingsTooLate
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, pipeline: bad}
            exp_annotations: {summary: bad has rows that lack late readings; weir backfill adds them.}

  - name: one pipeline has lost input before its first scrape, and has restarted since
    interval: 1m
    input_series:
      - {series: 'weir_input_lost_timestamp_seconds{pipeline="bad"}', values: 30x5 0x5}
      - {series: 'weir_input_lost_timestamp_seconds{pipeline="good"}', values: 0x11}
    alert_rule_test:
      - alertname: WeirInputLost
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, pipeline: bad}
            exp_annotations: {summary: bad has lost input; its dead letters name the offsets.}

  - name: two pipelines share too little room, and one has enough
    interval: 1m
    input_series:
      - {series: 'weir_state_bytes{instance="bad", pipeline="a"}', values: 2000000000x15}
      - {series: 'weir_state_bytes{instance="bad", pipeline="b"}', values: 2000000000x15}
      - {series: 'weir_state_free_bytes{instance="bad", pipeline="a"}', values: 1500000000x15}
      - {series: 'weir_state_free_bytes{instance="bad", pipeline="b"}', values: 1500000000x15}
      - {series: 'weir_state_bytes{instance="good", pipeline="a"}', values: 2000000000x15}
      - {series: 'weir_state_free_bytes{instance="good", pipeline="a"}', values: 1500000000x15}
    alert_rule_test:
      - alertname: WeirDiskFilling
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations: {summary: bad is short of room for its state.}

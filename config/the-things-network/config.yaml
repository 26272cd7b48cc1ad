# Uplinks of The Things Stack (version 3), as its MQTT server or a webhook delivers them.
#
#   weir run config/the-things-network/config.yaml config/the-things-network/input.jsonl

pipelines:
  - name: uplinks
    input:
      topic: ttn-uplinks
      key: [end_device_ids.device_id]
      time: received_at
    # Joins and downlink events have no decoded payload.
    filter: {field: uplink_message.decoded_payload, op: exists}
    window:
      size: 1h
    aggregates:
      "*_avg": avg(uplink_message.decoded_payload.*)   # each number that the device's payload formatter gives
      weakest_rssi: min(uplink_message.rx_metadata[0].rssi)
      uplinks: count()
    output:
      topic: ttn-1h

# Tasmota plugs, bridged from MQTT with the MQTT topic as the Kafka key: the message itself does not name its plug.
# The sample is what kcat -J prints, so that it has those keys.
#
#   weir run config/tasmota/config.yaml config/tasmota/input.kcat.jsonl --envelope

pipelines:
  - name: plugs
    input:
      topic: mqtt
      key:
        plug: {path: $key, pattern: 'tele/([^/]+)/SENSOR'}
      time: Time
      zone: Europe/Berlin             # the zone that the plugs are set to; their times do not name it
      fallback_time: $timestamp       # after a power cut a plug is in 1970, until it has reached a time server
    filter:
      - {field: $key, op: like, value: 'tele/%/SENSOR'}   # passes over STATE, and LWT, whose "Online" is no JSON
      - {field: ENERGY, op: exists}
    # A device with two channels sends Power as a list, and Total too if it is set to keep them apart.
    derive:
      total: coalesce(ENERGY.Total[0] + ENERGY.Total[1], ENERGY.Total)
      watts: coalesce(ENERGY.Power[0] + ENERGY.Power[1], ENERGY.Power)
    window:
      size: 1h
    aggregates:
      kwh: increase(total)
      watts_avg: avg(watts)
      watts_max: max(watts)
    output:
      topic: plugs-1h

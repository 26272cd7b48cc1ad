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
    filter: {field: ENERGY, op: exists}   # passes over STATE messages
    window:
      size: 1h
    aggregates:
      kwh: increase(ENERGY.Total)
      watts_avg: avg(ENERGY.Power)
      watts_max: max(ENERGY.Power)
    output:
      topic: plugs-1h

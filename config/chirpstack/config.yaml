# Water meters behind ChirpStack (version 4), whose integrations send events as JSON.
#
#   weir run config/chirpstack/config.yaml config/chirpstack/input.jsonl

pipelines:
  - name: water
    input:
      topic: chirpstack
      key: [deviceInfo.devEui]
      time: time
    # Only an uplink has what the device profile's codec decoded; join and status events do not.
    filter: {field: object, op: exists}
    window:
      size: 1h
    aggregates:
      name: last(deviceInfo.deviceName)
      litres: increase(object.litres)   # a lost uplink loses no water: the next one has the total
      battery: last(object.battery)
      uplinks: count()
    output:
      topic: water-1h

# The config of `weir demo`. Copy it with sensors.yaml, change it, and start it with `weir serve fleet.yaml`.
# Its windows are seconds long so that you need not wait; real ones would be minutes, hours or days.

kafka:
  bootstrap.servers: localhost:9092   # the demo puts its own broker here

pipelines:
  # Each sensor of a room reports by itself, at its own pace:
  #   {"device":"cold-store","ts":"2026-07-01T08:00:01Z","temperature":4.1}
  #   {"device":"cold-store","ts":"2026-07-01T08:00:05Z","humidity":81}
  - name: climate
    input: {topic: telemetry, key: device, time: ts}
    merge: {fields: [humidity, pressure]}   # the latest values, also from earlier windows
    window:
      size: 10s
      grace: 2s                             # a reading that comes later than this corrects the row
    aggregates:
      temperature_avg: avg(temperature)
      temperature_min: min(temperature)
      temperature_max: max(temperature)
      readings: count(temperature)
    output: {topic: climate-10s}

  # A totalizer that should restart on the minute, and does so a few seconds late:
  #   {"line":"filler-1","ts":"2026-07-01T08:00:02Z","bottles":290}
  - name: production
    input: {topic: totalizers, key: line, time: ts}
    window: {size: 1m, grace: 2s}
    cycles: {field: bottles, drift: 10s}    # a row ends at the real reset, not on the minute
    aggregates:
      bottles: increase(bottles)
    output: {topic: production-cycles}

  # Meters that report what was used in each ten seconds:
  #   {"meter":"hall","ts":"2026-07-01T08:00:00Z","wh":52}
  - name: energy
    input: {topic: meters, key: meter, time: ts, interval: 10s}
    window: {size: 1m, grace: 2s}           # `covered` in each row tells whether it has a hole
    aggregates:
      wh: sum(wh)
    output: {topic: energy-1m}
    archive: {retention: 1d}                # keeps the rows for queries

  # Level probes that send raw counts, which each tank's calibration table turns into litres:
  #   {"device_id":"truck-7","sensor_name":"lls_1","ts":"2026-07-01T08:00:00Z","value":3120}
  - name: fuel
    input: {topic: probes, key: [device_id, sensor_name], time: ts}
    sensors: {catalog: sensors.yaml}
    window: {size: 30s, grace: 2s}
    output:
      topic: fuel-30s
      fields: [device_id, sensor_label, window_start, window_end, revision, value_avg, calibrated_volume_avg]
      rename: {value_avg: level_mm, calibrated_volume_avg: litres}

  # A vehicle's tracker. A stop at a red light is shorter than `gap`, and so part of the trip:
  #   {"vehicle":"truck-7","ts":"2026-07-01T08:00:00Z","speed":54,"odometer_m":1200450}
  - name: trips
    input: {topic: trackers, key: vehicle, time: ts}
    hold: 30s
    window: {while: speed > 0, gap: 10s, grace: 2s}
    aggregates: {metres: increase(odometer_m), top_speed: max(speed)}
    compute: {seconds: window_seconds}
    output: {topic: trips}
    archive: {retention: 1d}

  # The cold store is too warm for five seconds. The wall clock raises it, and late readings can withdraw it.
  - name: alarms
    input: {topic: telemetry, key: device, time: ts}
    filter: {field: device, op: eq, value: cold-store}
    hold: 30s
    window: {while: temperature > 8, until: temperature < 7.5, for: 5s, grace: 2s}
    aggregates: {peak: max(temperature)}
    output: {topic: alarms}

  # Rooms that have stopped reporting, with their last temperature.
  - name: silences
    input: {topic: telemetry, key: device, time: ts}
    merge: {fields: [temperature]}
    window: {silent: 15s, grace: 2s}
    output: {topic: silences}

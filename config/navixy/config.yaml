# A fleet's raw inputs become hourly figures, as in Navixy's sensors_data_by_hours: scaled, calibrated and labelled.
#
#   weir run config/navixy/config.yaml config/navixy/input.csv

pipelines:
  - name: sensors-by-hour
    input:
      topic: inputs
      key: [device_id, sensor_name, event_id]
      time: device_time
    sensors:
      catalog: sensors.yaml           # or an export of sensor_description as CSV, or {topic: NAME}
      objects: objects.csv
    window:
      size: 1h
    output:
      topic: sensors-by-hour
      # Without this list, a row has every column of that table.
      fields: [window_start, object_label, sensor_label, value_avg, value_max, calibrated_volume_avg, value_title]
      rename: {window_start: hour_bucket}

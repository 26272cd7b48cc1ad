# The sensor catalog of fleet.yaml. A probe counts tenths of a millimetre; each table maps millimetres to litres.
- sensor_id: 1
  device_id: truck-7
  input_label: lls_1
  sensor_label: Main tank
  sensor_units: l
  divider: 10
  calibration_data: [{in: 0, out: 0}, {in: 100, out: 50}, {in: 300, out: 250}, {in: 400, out: 300}]
- sensor_id: 2
  device_id: generator
  input_label: lls_1
  sensor_label: Day tank
  sensor_units: l
  divider: 10
  calibration_data: [{in: 0, out: 0}, {in: 400, out: 1000}]

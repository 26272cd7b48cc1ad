# The probe reports tenths of a centimetre, and the table turns centimetres into litres.
- sensor_id: 1
  device_id: 501
  input_label: lls_1
  sensor_label: Fuel tank
  sensor_type: fuel_level
  divider: 10
  calibration_data: [{in: 0, out: 0}, {in: 20, out: 60}, {in: 60, out: 300}]

# Two bits of one status word, wired alike in every vehicle.
- sensor_id: 2
  device_id: "*"
  input_label: status
  sensor_label: Ignition
  parameters: {calc_method: bit_index, bit_index: 0, value_titles: {0: "Off", 1: "On"}}
- sensor_id: 3
  device_id: "*"
  input_label: status
  sensor_label: Cargo door
  parameters: {calc_method: bit_index, bit_index: 2, value_titles: {0: Shut, 1: Open}}

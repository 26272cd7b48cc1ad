# Over quarter-hours: each meter's energy and peak by local day.
aggregates:
  import_kwh: sum(import_kwh)
  export_kwh: sum(export_kwh)
  peak_kw: max(kw)
  peak_at: time_of_max(kw)
group_by: meter
every: 1d
zone: Europe/Berlin

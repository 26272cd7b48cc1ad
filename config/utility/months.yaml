# Over buildings: each month's totals, the largest first.
aggregates: [sum(import_kwh), sum(export_kwh), sum(estimated_kwh)]
group_by: building
every: 1mo
zone: Europe/Berlin
order_by: [window_start, import_kwh desc]

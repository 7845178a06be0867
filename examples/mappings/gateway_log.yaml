# A log whose entries run over several lines, for examples/logs.
name: gateway_log
records: '^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d'
derive:
  logged_at: record | cut(0, 23) | timestamp("YYYY-MM-DD hh:mm:ss.fff")
  level: record | cut(24, 29) | trim
  port: record | identifier(pattern=`(?s).*?\[port-(\d+)\].*`) | integer
  order_no: record | identifier(pattern=`(?is).*?order (\d+).*`)

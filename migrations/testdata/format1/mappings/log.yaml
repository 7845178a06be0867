name: log
records: '^\d{4}-'
derive:
  day: record | cut(0, 10) | date(layout="iso")

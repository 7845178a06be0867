name: trace
records: '^\d\d:\d\d '

<?xml version="1.0" encoding="UTF-8"?>
<Ticket>
  <No>T2</No>
</Ticket>

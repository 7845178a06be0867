name: ticket
document: /Ticket
key: [No]
into: desk.tickets
elements:
  No: {column: number}
  Hours:
    table: work
    into: desk.work
    format: decimal
    column: hours

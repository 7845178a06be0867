name: entry
document: /Statement/Entry
namespace: ["urn:example:statement:1", "urn:example:statement:2"]
elements:
  Amount: decimal
  At: timestamp(layout="iso", zone="Europe/Berlin")
  State: {format: text, volatile: true}
derive:
  account: ../Account

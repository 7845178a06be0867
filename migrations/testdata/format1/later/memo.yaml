name: memo
document: /memo
elements:
  text: text

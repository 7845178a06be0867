// A form is sent once. After a double click, the browser would show only the second answer, which has nothing left to report.
const sent = new Set();

document.querySelector("main").addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (sent.has(event.target) || (question && !confirm(question))) return event.preventDefault();
  sent.add(event.target);
  setTimeout(() => sent.delete(event.target), 10_000); // in case the user has stopped it
});
addEventListener("pageshow", () => sent.clear());

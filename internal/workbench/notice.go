package workbench

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"html/template"
	"net/http"
	"strings"

	"example.com/idocdb/internal/textview"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// notice is a message, with advice on what to do in the browser.
type notice struct {
	Text string
	Hint hint
}

// hint is advice in the browser's words. It ends in a command where no page can help.
type hint struct{ Words, Command string }

var hints = map[record.Hint]hint{
	record.HintInfer:       {Words: "open it in Tune to infer a mapping"},
	record.HintDefinition:  {Words: "drop that file on Tune, beside the samples"},
	record.HintTuneStored:  {Words: "if documents are stored, remove the files and use those as samples, so that they count too"},
	record.HintNotation:    {"settle that in Tune, and then replay this reject alone, or all with", "idocdb replay --evolve"},
	record.HintEncoding:    {"name the file's encoding with", "idocdb ingest --encoding"},
	record.HintDocument:    {"make each of its repeating elements a document, with a mapping from", "idocdb infer --document"},
	record.HintSplit:       {"try the pattern with", "idocdb split"},
	record.HintReplay:      {Words: "then replay it"},
	record.HintReplace:     {Words: "replace that document, keep it, or keep both"},
	record.HintReplaceByID: {Words: "decide about this reject alone"},
	record.HintForce:       {Words: "start again from the type's current mapping"},
	record.HintAllowLoss:   {Words: "permit that below"},
	// HintTune needs no words, since the pages show the proposal or lead to it. HintRoot needs none, since its cause asks for samples.
}

func noticeWith(text string, h record.Hint) *notice { return &notice{text, hints[h]} }

func noticeOf(err error) *notice {
	if problem, ok := errors.AsType[*record.Problem](err); ok {
		return noticeWith(problem.Summary(), problem.Hint)
	}
	if mistake, ok := errors.AsType[*metadata.Error](err); ok && mistake.Parameter != "" {
		return &notice{mistake.Summary(), hint{"write the value in, or use", "idocdb apply --param"}}
	}
	return &notice{Text: err.Error()}
}

// after returns the notice with some words before it.
func (n *notice) after(words string) *notice { return &notice{words + n.Text, n.Hint} }

// IsFromBrowser reports whether a browser is to show the answer. That is not so for the parts that Tune's script swaps in.
func IsFromBrowser(r *http.Request) bool {
	const acceptOfJava = "text/html, image/gif" // Java's HTTP client sends this, and is not a browser
	accept := r.Header.Get("Accept")
	return strings.HasPrefix(accept, "text/html") && !strings.HasPrefix(accept, acceptOfJava)
}

// WriteError answers with a page.
func WriteError(w http.ResponseWriter, failure *web.Error) {
	if failure.Status != http.StatusUnauthorized && failure.Status != http.StatusForbidden {
		_ = writeHTML(w, failure.Status, "failure", failure.Message) // there is nothing left to answer with
		return
	}
	// The page has its style inside, since a browser that is refused could not load it.
	sum := sha256.Sum256([]byte(textview.CSS))
	w.Header().Set("Content-Security-Policy", strings.Replace(w.Header().Get("Content-Security-Policy"),
		"style-src", "style-src 'sha256-"+base64.StdEncoding.EncodeToString(sum[:])+"'", 1))
	_ = writeHTML(w, failure.Status, "error", errorPage{failure.Message, failure.Status == http.StatusUnauthorized, template.CSS(textview.CSS)}) //nolint:gosec // it is our own
}

type errorPage struct {
	Message    string
	NeedsToken bool
	CSS        template.CSS
}

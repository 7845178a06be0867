package server

import (
	"cmp"
	"compress/gzip"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"example.com/idocdb/evolve"
	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/memory"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/record"
)

// maxAdmitted is how many messages may be in progress, which bounds the disk that they take. The next gets 503.
const maxAdmitted = 256

// inbound answers only after the commit, since SAP takes 200 as delivered and never sends again.
func (s *Server) inbound(w *response, r *http.Request) error {
	select {
	case s.admitted <- struct{}{}:
		w.release = func() { <-s.admitted }
	default:
		return &web.Error{Status: http.StatusServiceUnavailable, Message: "too many messages are waiting; send this one again"}
	}
	var sent, unpacked pipeline.Spool
	defer sent.Close()
	defer unpacked.Close()
	body, err := s.readMessage(r, &sent, &unpacked)
	if err != nil {
		return err
	}
	input := body.Input(describe(r))
	input.MaxMemberSize = s.config.MaxBody
	return s.runJob(r.Context(), input.Size, func(ctx context.Context) error {
		s.acknowledge(ctx, w, input)
		return nil
	})
}

// acknowledge loads a message, and writes the answer.
func (s *Server) acknowledge(ctx context.Context, w http.ResponseWriter, input record.Input) {
	soap := codec.ReadSOAP(input, understandsHeader)
	if len(soap.NotUnderstood) > 0 {
		writeFault(w, soap, faultNotUnderstood, notUnderstood(soap.NotUnderstood[0]))
		return
	}
	receipt, err := s.receive(ctx, "http", input)
	for _, d := range receipt.Documents {
		rewordHint(d.Problem)
	}
	status, failure := http.StatusOK, ""
	switch {
	case errors.Is(err, memory.ErrBusy):
		status, failure = http.StatusServiceUnavailable, memory.ErrBusy.Error()
	case err != nil:
		status, failure = http.StatusServiceUnavailable, "the database is unavailable; send the message again, which is safe"
	case receipt.Broken && receipt.Rejected == receipt.Received:
		status = http.StatusBadRequest
	case receipt.Rejected > 0:
		status = http.StatusUnprocessableEntity
	}
	switch {
	case soap.Namespace != "" && err != nil:
		writeFault(w, soap, faultUnavailable, failure)
	case soap.Namespace != "" && receipt.Rejected > 0:
		writeFault(w, soap, faultRejected, rejections(receipt))
	case soap.Namespace != "":
		writeSOAPReply(w, soap, receipt)
	default:
		writeJSON(w, status, struct {
			inbound.Receipt
			Error string `json:"error,omitempty"`
		}{receipt, failure})
	}
}

// describe names a request's message, and takes its encoding from the header.
func describe(r *http.Request) *record.Message {
	mediaType, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	extension := map[string]string{"text/plain": ".txt", "application/zip": ".zip", "application/gzip": ".gz", "application/x-tar": ".tar"}[mediaType]
	return &record.Message{Name: "posted" + cmp.Or(extension, ".xml"), Encoding: parameters["charset"]}
}

// readMessage returns the spool that holds the message. A damaged gzip stream is the message as it came, so that it is kept.
func (s *Server) readMessage(r *http.Request, sent, unpacked *pipeline.Spool) (*pipeline.Spool, error) {
	coding := strings.ToLower(strings.TrimSpace(r.Header.Get("Content-Encoding")))
	zipped := coding == "gzip" || coding == "x-gzip"
	if !zipped && coding != "" && coding != "identity" {
		return nil, &web.Error{Status: http.StatusUnsupportedMediaType, Message: "Content-Encoding must be gzip, or absent"}
	}
	if err := s.readBody(r, sent); err != nil || !zipped {
		return sent, err
	}
	text, err := gzip.NewReader(sent.Reader())
	if err == nil {
		_, err = io.Copy(unpacked, http.MaxBytesReader(nil, text, s.config.MaxBody))
	}
	if err != nil && !isOurLimit(err) {
		return sent, nil
	}
	return unpacked, err
}

// receive loads a message from any source, and records it in the metrics and the log.
func (s *Server) receive(ctx context.Context, source string, input record.Input) (inbound.Receipt, error) {
	input.Inspect.Warning = func(file string, line int, text string) {
		s.config.Log.WarnContext(ctx, text, "source", source, "name", file, "line", line)
	}
	receipt, err := s.load(ctx, inbound.Messages(ctx, input))
	s.metrics.received(source, receipt.Report)
	log := s.config.Log.With("source", source, "name", input.Name)
	if err = web.Cause(ctx, err); err != nil {
		log.ErrorContext(ctx, "message not committed", "error", err)
		return receipt, fmt.Errorf("loading %s: %w", input.Name, err)
	}
	log.InfoContext(ctx, "message", "bytes", input.Size,
		"stored", receipt.Stored, "duplicates", receipt.Duplicates, "rejected", receipt.Rejected, "replaced", receipt.Replaced)
	s.logDoubts(ctx, log, receipt.Report)
	return receipt, nil
}

// logDoubts warns where only the user can tell whether a document without a key has counted once.
func (s *Server) logDoubts(ctx context.Context, log *slog.Logger, r inbound.Report) {
	warn := func(text string, details ...any) { log.WarnContext(ctx, text, details...) }
	if r.Doubtful > 0 {
		const shown = 20
		first := r.DoubtfulDuplicates[:min(len(r.DoubtfulDuplicates), shown)]
		places := slice.Map(first, func(d inbound.DoubtfulDuplicate) string { return fmt.Sprintf("%s:%d", d.File, d.Line) })
		warn("documents without a key counted as duplicates beside new ones; if they are new, load the message with `idocdb ingest --on-conflict keep`, or give the mapping a key",
			"doubtful", r.Doubtful, "at", strings.Join(places, " "))
	}
	if r.EqualElsewhere > 0 {
		warn("documents without a key were stored although equal ones are in another envelope or log; if they are the same, delete them, and give an XML mapping a key",
			"equal_elsewhere", r.EqualElsewhere)
	}
	for _, mapping := range r.WithoutKey {
		if _, warned := s.withoutKey.LoadOrStore(mapping, true); !warned {
			warn("the mapping has no key, so --on-conflict replace replaces none of its documents", "mapping", mapping)
		}
	}
}

// understoodHeaders matches the namespaces of the header blocks that SAP sends: its own, and those of WS-Addressing. They
// identify and route a message, so keeping them with its envelope is all that they need. Security and sequences would need more.
var understoodHeaders = regexp.MustCompile(`^(https?://([\w-]+\.)*sap\.com/|urn:sap[-.]com:|` +
	`http://www\.w3\.org/2005/0[38]/addressing$|http://schemas\.xmlsoap\.org/ws/2004/0[38]/addressing$)`)

func understandsHeader(block xml.Name) bool { return understoodHeaders.MatchString(block.Space) }

// writeSOAPReply answers as SAP's own IDoc service does: with both sides' numbers for each IDoc.
func writeSOAPReply(w http.ResponseWriter, request codec.SOAPRequest, receipt inbound.Receipt) {
	body := &strings.Builder{}
	name := cmp.Or(request.Body.Local, "IDoc") + "Response"
	fmt.Fprintf(body, `<%s xmlns="%s">`, name, escaped(cmp.Or(request.Body.Space, idoc.SOAPNamespace)))
	for _, d := range receipt.Documents {
		fmt.Fprintf(body, "<IdocAssign><TransferId>%s</TransferId><DbId>%016d</DbId></IdocAssign>", escaped(d.Number), d.ID)
	}
	fmt.Fprintf(body, "</%s>", name)
	writeEnvelope(w, request.Namespace, http.StatusOK, "", body.String())
}

// A faultKind has the code and the status of a fault in each version of SOAP.
type faultKind struct {
	code11, code12     string
	status11, status12 int
	detail11           string // SOAP 1.1 requires the element for a fault of the body, and forbids it for one of a header
}

var (
	faultRejected      = faultKind{"Client", "Sender", http.StatusInternalServerError, http.StatusBadRequest, "<detail/>"}
	faultNotUnderstood = faultKind{"MustUnderstand", "MustUnderstand", http.StatusInternalServerError, http.StatusInternalServerError, ""}
	// Both versions would have 500, but only 503 tells a sender to try again.
	faultUnavailable = faultKind{"Server", "Receiver", http.StatusServiceUnavailable, http.StatusServiceUnavailable, "<detail/>"}
)

func writeFault(w http.ResponseWriter, request codec.SOAPRequest, kind faultKind, reason string) {
	if request.Namespace == xmlscan.SOAP11 {
		const fault = `<soap:Fault><faultcode>soap:%s</faultcode><faultstring>%s</faultstring>%s</soap:Fault>`
		writeEnvelope(w, xmlscan.SOAP11, kind.status11, "", fmt.Sprintf(fault, kind.code11, escaped(reason), kind.detail11))
		return
	}
	var header strings.Builder
	for _, block := range request.NotUnderstood {
		fmt.Fprintf(&header, `<soap:NotUnderstood qname="%s" xmlns="%s"/>`, block.Local, escaped(block.Space))
	}
	const fault = `<soap:Fault><soap:Code><soap:Value>soap:%s</soap:Value></soap:Code>` +
		`<soap:Reason><soap:Text xml:lang="en">%s</soap:Text></soap:Reason></soap:Fault>`
	writeEnvelope(w, xmlscan.SOAP12, kind.status12, header.String(), fmt.Sprintf(fault, kind.code12, escaped(reason)))
}

func writeEnvelope(w http.ResponseWriter, namespace string, status int, header, body string) {
	mediaType := "text/xml"
	if namespace == xmlscan.SOAP12 {
		mediaType = "application/soap+xml"
	}
	if header != "" {
		header = "<soap:Header>" + header + "</soap:Header>"
	}
	w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
	w.WriteHeader(status)
	fmt.Fprintf(w, "%s<soap:Envelope xmlns:soap=\"%s\">%s<soap:Body>%s</soap:Body></soap:Envelope>\n", xml.Header, namespace, header, body)
}

func notUnderstood(block xml.Name) string {
	return fmt.Sprintf("the header {%s}%s is not understood, so nothing was kept; send the message without it, or without its mustUnderstand",
		block.Space, block.Local)
}

func rejections(receipt inbound.Receipt) string {
	text := fmt.Sprintf("%d of %d rejected, and kept", receipt.Rejected, receipt.Received)
	if first := slice.Find(receipt.Documents, func(d inbound.Received) bool { return d.Problem != nil }); first.Problem != nil {
		text += "; the first: " + first.Problem.Error()
	}
	return text
}

func escaped(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text))
	return b.String()
}

// newEvolver returns one that logs and counts each change.
func (s *Server) newEvolver(options evolve.Options) *evolve.Evolver {
	done := options.Done
	options.Done = func(step *evolve.Step) error {
		if step.Plan.Applied {
			s.metrics.evolutions.WithLabelValues("applied").Inc()
			s.config.Log.Info("evolved", "mapping", step.Mapping.Name, "steps", strings.Join(step.Plan.Steps, ". "))
		}
		for _, o := range step.Plan.Obstacles {
			s.metrics.evolutions.WithLabelValues("refused").Inc()
			if o.Count > 0 { // it quotes a value
				o.Cause = "a stored value would change or be lost"
			}
			s.config.Log.Warn("a change was refused", "mapping", step.Mapping.Name, "cause", o.Cause, "path", o.Path, "documents", o.Documents)
		}
		if done == nil {
			return nil
		}
		return done(step)
	}
	return evolve.New(s.store, options)
}

// load loads the messages of a request or a file, and evolves if the server does.
func (s *Server) load(ctx context.Context, inputs record.Inputs) (inbound.Receipt, error) {
	if s.evolver == nil {
		return s.intake.Receive(ctx, inputs, nil)
	}
	receipt, result, err := s.evolver.Receive(ctx, s.intake, inputs)
	for _, p := range slices.Concat(result.Problems, result.Warnings) {
		cause := p.Cause
		if p.Reason == record.Invalid && p.Value != "" {
			cause = "check the format of this field; `idocdb tune` says why"
		}
		s.config.Log.WarnContext(ctx, cause, "name", p.File, "path", p.Path)
	}
	if result.Replayed > 0 {
		s.config.Log.InfoContext(ctx, "earlier rejects were stored", "stored", result.Replayed)
	}
	return receipt, err
}

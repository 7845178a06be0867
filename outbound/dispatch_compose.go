package outbound

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/fieldpath"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// composer turns stored documents into the bytes that are sent.
type composer struct {
	DispatchOptions
	coder   codec.Coder
	format1 codec.Format1
	checked *record.Message // the last one whose envelope may be repeated
}

// version is a document as the tables and the options give it. Its text lacks what dispatch adds, so that
// neither a message id nor a wrapper that the mapping has come to require makes it another version.
type version struct {
	*written
	digest record.Digest
}

// compose applies the options to a document, and writes it. The version keeps the first error.
func (c *composer) compose(d *pg.Document) *version {
	format := c.Format
	if c.SOAP {
		format = cmp.Or(format, XML)
	}
	v := &version{written: prepare(&c.coder, d, format)}
	if v.err == nil {
		v.err = setFields(&d.Document, c.Set)
	}
	switch {
	case v.err != nil:
	case c.SOAP && v.style.Form != codec.XML:
		v.err = errors.New("only XML can go in SOAP")
	case c.SOAP:
		envelope, style := codec.InSOAP(v.style, v.message.Envelope, &d.Document)
		v.message, v.style = &record.Message{Envelope: envelope}, style
	case d.Message == nil && v.style.Form == codec.XML: // its root follows a CIMTYP that was set
		v.message, v.style, v.err = c.coder.MessageFor(nil, &d.Document)
	}
	if v.err == nil {
		v.text, v.err = c.coder.Encode(nil, v.style, &d.Document)
	}
	body, _ := c.finish(v, v.text, record.Digest{})
	v.digest = record.Sum(body)
	return v
}

// isIn reports whether an entry holds a version. An entry of storage format 1 is compared
// with what that format would write, which had neither message ids nor a choice of envelope.
func (c *composer) isIn(past pg.PastEntry, v *version) bool {
	if past.MessageID != (record.Digest{}) {
		return past.Digest == v.digest
	}
	body, err := v.wrap(v.message.Envelope, c.format1.Draft(v.style, &v.Document.Document))
	return err == nil && past.Digest == record.Sum(body)
}

// checkEnvelope returns ErrSharedEnvelope if content of v's envelope would go out with each of several documents, and nobody has said so.
func (c *composer) checkEnvelope(v *version) error {
	if c.Envelope != "" || v.style.Form != codec.XML || v.message != v.Message || v.message == c.checked {
		return nil
	}
	c.checked = v.message
	element, err := codec.SharedContent(v.message)
	if err != nil {
		return fmt.Errorf("document %d: reading the envelope of %s: %w", v.ID, v.message.Name, err)
	}
	if element != "" {
		return fmt.Errorf("nothing was sent: document %d is one of several in %s, whose envelope has content in <%s>; %w", v.ID, v.message.Name,
			strings.ReplaceAll(element, "/", "><"), ErrSharedEnvelope)
	}
	return nil
}

// entry returns the outbox entry of a version, and the document's text in it. The version fails if it breaks a rule of its mapping.
func (c *composer) entry(v *version, messageID record.Digest) (e pg.NewEntry, text []byte) {
	text = v.text
	if v.isAuthored() {
		text, v.err = c.coder.Encode(nil, v.style.WithRequiredWrappers(), &v.Document.Document)
	}
	e = pg.NewEntry{Digest: v.digest, MessageID: messageID, OutboxEntry: record.OutboxEntry{
		Document: v.ID, ContentType: v.style.ContentType(),
		Name: FileName(&record.Message{Name: fmt.Sprintf("%s-%d%s", v.Mapping.Name, v.ID, v.style.Form.Extension())}),
	}}
	if c.hasMessageID(v) {
		e.ContentType = idoc.SOAPContentType
	}
	if e.Body, text = c.finish(v, text, messageID); v.err == nil && !c.NoCheck {
		v.err = c.check(v, text)
	}
	return e, text
}

func (c *composer) check(v *version, text []byte) error {
	violations, err := c.coder.Check(v.style, v.Mapping, text)
	if err != nil {
		return fmt.Errorf("it cannot be checked: %w; give --no-check to send it anyway", err)
	}
	if len(violations) == 0 {
		return nil
	}
	const named = 10
	if more := len(violations) - named; more > 0 {
		violations = append(violations[:named], fmt.Sprintf("and %d more", more))
	}
	return errors.New(strings.Join(violations, "; ") + "; correct it in SQL or with --set, or give --no-check to send it anyway")
}

func (c *composer) hasMessageID(v *version) bool { return c.SOAP && v.Mapping.IDoc != "" }

// finish returns the message that is sent for a text of v, and the document's text in it.
func (c *composer) finish(v *version, text []byte, messageID record.Digest) (body, finished []byte) {
	if v.err != nil {
		return nil, nil
	}
	envelope := v.message.Envelope
	switch {
	case c.hasMessageID(v):
		text, v.err = codec.WithMessageID(text, fmt.Sprintf("%X", messageID[:]))
	case c.Envelope == EnvelopeNone && !c.SOAP && v.style.Form == codec.XML:
		envelope, text, v.err = codec.Unwrap(v.style, envelope, &v.Document.Document, text)
	}
	if v.err == nil {
		body, v.err = v.wrap(envelope, text)
	}
	return body, text
}

func (v *version) wrap(envelope, text []byte) ([]byte, error) {
	var body bytes.Buffer
	message := codec.NewWriter(&body, v.style, envelope)
	err := cmp.Or(message.Document(v.Position, text), message.Close())
	return body.Bytes(), err
}

// setFields gives fields their texts. Conditions read the stored values, and of two paths to one field, that with more conditions wins.
func setFields(d *record.Document, texts map[string]string) error {
	byConditions := func(a, b string) int { return cmp.Or(strings.Count(a, "[")-strings.Count(b, "["), cmp.Compare(a, b)) }
	values := map[*formatter.Value]formatter.Value{}
	for _, written := range slices.SortedFunc(maps.Keys(texts), byConditions) {
		if err := addValues(values, d, written, texts[written]); err != nil {
			return fmt.Errorf("setting %s: %w", written, err)
		}
	}
	for place, value := range values {
		*place = value
	}
	return nil
}

// addValues notes the value of a text for each place that a path leads to.
func addValues(values map[*formatter.Value]formatter.Value, d *record.Document, written, text string) error {
	parsed, err := fieldpath.ParseSimple(written)
	if err != nil {
		return err
	}
	root := &d.Rows[slices.IndexFunc(d.Rows, func(row record.Row) bool { return row.Table == 0 })]
	field, rows, err := follow(d, d.Mapping.Root, []reached{{root, root}}, parsed)
	if err != nil {
		return err
	}
	value, err := valueOf(field, text)
	for _, r := range rows {
		values[&r.row.Values[field.Column.Index]] = value
	}
	switch {
	case err != nil || len(rows) > 0:
		return err
	case strings.Contains(written, "["):
		return fmt.Errorf("the document has no %s that meets the conditions", cmp.Or(field.Table.Element.Path, "row"))
	}
	return fmt.Errorf("the document has no %s", field.Table.Element.Path)
}

// valueOf returns what a field's column holds for a text, which is NULL for an empty one.
func valueOf(field *metadata.Element, text string) (value formatter.Value, err error) {
	if text != "" {
		if value, err = field.Column.Format.Typed().Parse(text); err != nil {
			err = fmt.Errorf("%q: %w", text, err)
		}
	}
	return value, err
}

// reached is a row that a path leads to, with the one that it started from.
type reached struct{ row, start *record.Row }

// follow returns the field that a path leads to from some rows of e, and its rows. It takes all rows at once, so the time is linear.
func follow(d *record.Document, e *metadata.Element, rows []reached, p fieldpath.Path) (_ *metadata.Element, _ []reached, err error) {
	for _, step := range p.Steps {
		above := e
		if e, step.Conditions = fieldpath.Follow(step, e.Find); e == nil {
			break
		}
		if e.Table != above.Table {
			rows = rowsBelow(d, rows, e.Table)
		}
		for _, c := range step.Conditions {
			if rows, err = rowsThatMeet(d, e, rows, c); err != nil {
				return nil, nil, fmt.Errorf("the condition on %s: %w", step.Name, err)
			}
		}
	}
	if e == nil || e.Column == nil {
		return nil, nil, fmt.Errorf("the mapping %s has no column for it; give its whole path, such as EDI_DC40/RCVPRN, or add it to the mapping", d.Mapping.Name)
	}
	return e, rows, nil
}

func rowsBelow(d *record.Document, parents []reached, t *metadata.Table) (rows []reached) {
	starts := map[int32]*record.Row{}
	for _, parent := range parents {
		starts[parent.row.Seq] = parent.start
	}
	for i, row := range d.Rows {
		if row.Table == t.Index && starts[row.Parent] != nil {
			rows = append(rows, reached{&d.Rows[i], starts[row.Parent]})
		}
	}
	return rows
}

// rowsThatMeet compares values and not texts, so [POSEX=10] finds 000010.
func rowsThatMeet(d *record.Document, e *metadata.Element, rows []reached, c fieldpath.Condition) ([]reached, error) {
	starts := slice.Map(rows, func(r reached) reached { return reached{r.row, r.row} })
	field, found, err := follow(d, e, starts, c.Subject.Path)
	if err != nil {
		return nil, err
	}
	for i, text := range c.Values {
		value, err := valueOf(field, text)
		if err != nil {
			return nil, err
		}
		c.Values[i] = formatter.Shortest(field.Column.Type, value).Text
	}
	texts := map[*record.Row][]string{}
	for _, r := range found {
		texts[r.start] = append(texts[r.start], formatter.Shortest(field.Column.Type, r.row.Values[field.Column.Index]).Text)
	}
	return slices.DeleteFunc(rows, func(r reached) bool { return !c.Holds(texts[r.row]) }), nil
}

// A Validator gets the bytes of a document as they would be sent. An error fails the document.
type Validator func(ctx context.Context, body []byte) error

// ErrNoVerdict marks the error of a [Validator] that could not do its work. It also stops the run.
var ErrNoVerdict = errors.New("the validator gave no result")

// ValidateWith returns the validator that runs a line of sh with each document on stdin, and accepts the exit status 0.
// The environment is as in [exec.Cmd]. After the timeout, the command is killed with all that it started.
func ValidateWith(line string, environment []string, timeout time.Duration) Validator {
	return func(ctx context.Context, body []byte) error {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		var output outputStart
		command := exec.CommandContext(ctx, "/bin/sh", "-c", line)
		command.Env, command.Stdin, command.Stdout, command.Stderr = environment, bytes.NewReader(body), &output, &output
		command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
		command.WaitDelay = time.Second // a process that it left in the background may hold the pipes
		err := command.Run()
		const cannotRun, notFound = 126, 127 // as sh reports them
		switch status := command.ProcessState.ExitCode(); {
		case status == 0:
			return nil
		case ctx.Err() != nil:
			return fmt.Errorf("%w within %s%s; correct its command, or give a longer --timeout", ErrNoVerdict, timeout, output)
		case status < 0 || status == cannotRun || status == notFound:
			return fmt.Errorf("%w (%w)%s; correct its command", ErrNoVerdict, err, output)
		}
		return fmt.Errorf("the validator refused it (%w)%s; correct the document in SQL or with --set, or else the command", err, output)
	}
}

// outputStart keeps the start of a command's output, and a byte more to show that it went on.
type outputStart []byte

const outputShown = 1000

func (o *outputStart) Write(p []byte) (int, error) {
	*o = append(*o, p[:min(len(p), outputShown+1-len(*o))]...)
	return len(p), nil
}

// String returns it as an addition to a message.
func (o outputStart) String() string {
	text := string(o)
	if len(text) > outputShown {
		text = text[:outputShown] + "…"
	}
	return addition(phrase.OneLine(text))
}

// addition returns a line of text as the end of a message, or nothing if it is empty.
func addition(line string) string { return strings.TrimSuffix(": "+line, ": ") }

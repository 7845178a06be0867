package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/idocdb/internal/fieldpath"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
)

const passwordVariable = "IDOCDB_DISPATCH_PASSWORD"

type dispatchFlags struct {
	to          string
	validate    string
	dryRun      bool
	alreadySent bool
	http        outbound.HTTPOptions
	options     outbound.DispatchOptions
	target      outbound.Target
}

func (a *app) dispatch() *cobra.Command {
	f := dispatchFlags{options: outbound.DispatchOptions{Set: map[string]string{}}}
	c := &cobra.Command{
		Use:   "dispatch --to URL|DIR (--all | --id N | --type T | --where SQL)",
		Short: "Deliver documents to a URL or a folder, each once",
		Long: `Send each selected document as a request or a file of its own. The bytes are copied to the
outbox first, and what was already sent there unchanged is not sent again.

A failure before sending is retried. A timeout or a crash after sending leaves the
document "unknown", and it is sent again only with --resend.`,
		Example: `  idocdb dispatch --id 42 --to outbox/
  idocdb dispatch --type orders05 --to outbox/ --new --in-order
  idocdb dispatch --type pain --to bank/ --validate 'xmllint --noout --schema pain.xsd -'
  idocdb dispatch --type orders05 --to 'https://sap.example.com/sap/bc/idoc_xml?sap-client=100' \
      --user EDI --set EDI_DC40/DIRECT=2 --dry-run`,
		Args: cobra.NoArgs,
		PreRunE: func(c *cobra.Command, _ []string) (err error) {
			if f.target, err = f.parseTarget(); err != nil {
				return usageError(c, err.Error())
			}
			return nil
		},
		RunE: a.steps(a.open, func(ctx context.Context) error { return a.runDispatch(ctx, f) }),
	}
	a.requireSelection(c)
	addFormat(c, &f.options.Format)
	flags := c.Flags()
	flags.StringVar(&f.to, "to", "", "an http or https `URL`, or a folder")
	flags.Func("set", "`PATH=VALUE` replaces a field's text in what is sent; a step may have [FIELD=VALUE]; may repeat", f.set)
	flags.StringVar(&f.http.User, "user", "", "the `name` for Basic authentication; the password is $"+passwordVariable)
	flags.DurationVar(&f.http.Timeout, "timeout", time.Minute, "how long to wait for an answer, and for --validate")
	flags.IntVar(&f.options.Attempts, "attempts", 5, "how often to try a document that cannot be sent")
	flags.BoolVar(&f.options.SOAP, "soap", false, "send SOAP requests, with a message id in each IDoc's ARCKEY")
	flags.Func("envelope", "`each|none`: send the whole envelope of its message with each document, or none of it", into(&f.options.Envelope, outbound.ParseEnvelope))
	flags.BoolVar(&f.options.NoCheck, "no-check", false, "also send the documents that lack something required or exceed a width")
	flags.StringVar(&f.validate, "validate", "", "a shell `command` that gets each document on stdin; it is sent only if the exit status is 0")
	flags.BoolVar(&f.options.InOrder, "in-order", false, "stop at the first document that is not delivered")
	flags.BoolVar(&f.options.New, "new", false, "look only at the documents that are new, replaced or still to be sent, and not for edits")
	flags.BoolVar(&f.options.Resend, "resend", false, "also send the documents that may or may not have arrived")
	flags.BoolVar(&f.dryRun, "dry-run", false, "show what would be sent, as a diff against the original, and send nothing")
	flags.BoolVar(&f.options.MarkSent, "mark-sent", false, "record that the documents in the state unknown did arrive, and send nothing")
	flags.BoolVar(&f.alreadySent, "already-sent", false, "record that the receiver has all selected documents, as after a restore, and send nothing")
	c.MarkFlagsMutuallyExclusive("mark-sent", "resend")
	c.MarkFlagsMutuallyExclusive("mark-sent", "already-sent", "dry-run")
	_ = c.MarkFlagRequired("to")
	refuse(c, "--validate needs a command, such as 'xmllint --noout --schema pain.xsd -'", isBlank(c, "validate"))
	refuse(c, "--timeout and --attempts must be more than 0", func() bool { return f.http.Timeout <= 0 || f.options.Attempts <= 0 })
	return c
}

func (f *dispatchFlags) set(assignment string) error {
	path, value, err := fieldpath.CutAssignment(assignment)
	if err != nil {
		return fmt.Errorf("%w; write it as PATH=VALUE, such as 'E1EDKA1[PARVW=WE]/NAME1=Smith'", err)
	}
	f.options.Set[path] = value
	return nil
}

func (f *dispatchFlags) parseTarget() (outbound.Target, error) {
	if f.to != "" && !strings.Contains(f.to, "://") {
		// A mistyped URL must not become a folder, where every document would count as delivered.
		if looksLikeURL(f.to) {
			return nil, errors.New("--to: start a URL with http:// or https://, or write ./ before a folder with such a name")
		}
		if f.http.User != "" {
			return nil, errors.New("--user is for a URL, which starts with http:// or https://")
		}
		return outbound.ToFolder(f.to)
	}
	f.http.Password, f.http.SOAP = os.Getenv(passwordVariable), f.options.SOAP
	target, err := outbound.HTTP(f.to, f.http)
	if err != nil {
		return nil, fmt.Errorf("--to: %w", err)
	}
	return target, nil
}

// looksLikeURL reports whether a path has the punctuation of a URL, or starts with what is a host's name and no folder's.
func looksLikeURL(path string) bool {
	first, _, hasMore := strings.Cut(path, "/")
	if filepath.IsAbs(path) || first == "." {
		return false
	}
	_, absent := os.Stat(first)
	return strings.ContainsAny(path, ":?@") || hasMore && absent != nil && strings.Index(first, ".") > 0
}

// hasAll is a target that has every document already, so nothing is sent to it.
type hasAll struct{ outbound.Target }

func (hasAll) Send(context.Context, record.OutboxEntry) outbound.Answer {
	return outbound.Answer{State: record.Sent, Detail: "recorded by --already-sent"}
}

func (a *app) runDispatch(ctx context.Context, f dispatchFlags) (err error) {
	if f.alreadySent {
		f.target, f.options.Resend = hasAll{f.target}, true
	}
	if f.validate != "" {
		environment := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, passwordVariable+"=") })
		f.options.Validate = outbound.ValidateWith(f.validate, environment, f.http.Timeout)
	}
	var result struct {
		outbound.Dispatched
		Diff string `json:"diff,omitempty"`
	}
	var diffs strings.Builder
	switch {
	case !f.dryRun:
		f.options.Progress = a.documentProgress("sending")
	case a.json:
		f.options.Preview = previewTo(&diffs)
	default:
		f.options.Preview = previewTo(a.data)
	}
	result.Dispatched, err = outbound.Dispatch(ctx, a.store, a.selection, f.target, f.options)
	a.printFailures(result.Failures)
	if err != nil {
		return err
	}
	result.Diff = diffs.String()
	r := result.Dispatched
	if r.Left > 0 {
		a.notef("--new left out %s that earlier runs did not deliver. Dispatch without --new to see why, and to send the failed ones again.", phrase.Count(r.Left, "document"))
	}
	if r.Finished > 0 {
		a.notef("Finished %s of an interrupted run first.", phrase.Count(r.Finished, "file"))
	}
	return a.conclude(result, len(r.Failures) > 0, func() {
		if f.options.MarkSent || f.alreadySent {
			a.printf("%s marked as sent to %s", phrase.Count(r.Sent, "document"), f.target)
			return
		}
		done := fmt.Sprintf("%d sent, %d pending", r.Sent, r.Pending)
		if f.dryRun {
			done = fmt.Sprintf("%d would be sent", r.Pending)
		}
		a.printf("%s for %s: %s, %d sent before, %d failed, %d unknown", phrase.Count(r.Documents, "document"), f.target, done, r.Unchanged, r.Failed, r.Unknown)
	})
}

func previewTo(w io.Writer) func(int64, string) error {
	return func(id int64, diff string) error {
		if diff == "" {
			diff = fmt.Sprintf("document %d would be sent as it arrived\n", id)
		}
		_, err := io.WriteString(w, diff)
		return err
	}
}

package cmd

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// streams writes results to stdout and everything else to stderr. Control
// characters in documents never reach a terminal.
type streams struct {
	data     io.Writer // stdout, byte for byte unless it is a terminal
	text     io.Writer // stdout, for people
	messages io.Writer // stderr

	stdout      *bufio.Writer
	table       *tabwriter.Writer // holds the rows until their table ends
	rawStdout   io.Writer         // for another program
	stderr      io.Writer
	bar         *progressbar.ProgressBar
	toTerminal  bool
	printedJSON bool
	follows     bool // the result has no end, so JSON, also that of an error, is one object a line
	lock        sync.Mutex
}

func newStreams(stdout, stderr io.Writer) *streams {
	s := &streams{stdout: bufio.NewWriterSize(stdout, 256<<10), rawStdout: stdout, stderr: stderr, messages: escapeControls(stderr)}
	s.data, s.text = s.stdout, escapeControls(s.stdout)
	s.table = tabwriter.NewWriter(s.text, 0, 0, 2, ' ', 0)
	if s.toTerminal = isTerminal(stdout); s.toTerminal {
		s.data = s.text
	}
	return s
}

// escapeControls shows control characters as their symbols, such as ␛.
func escapeControls(w io.Writer) io.Writer {
	return transform.NewWriter(w, runes.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t' || !unicode.IsControl(r):
			return r
		case r < ' ':
			return '␀' + r
		}
		return unicode.ReplacementChar
	}))
}

func isTerminal[T any](stream T) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// flush returns any error from earlier writes to stdout.
func (s *streams) flush() error { return cmp.Or(s.table.Flush(), s.stdout.Flush()) }

// printf prints a line of the result. If the format has tabs, it is a row, and is aligned with the rows around it.
func (s *streams) printf(format string, args ...any) {
	s.endProgress()
	s.lock.Lock()
	defer s.lock.Unlock()
	if strings.Contains(format, "\t") {
		fmt.Fprintf(s.table, format+"\n", args...)
		return
	}
	_ = s.table.Flush() // the error stays for the last flush
	fmt.Fprintf(s.text, format+"\n", args...)
}

// notef prints a line on stderr, after the result so far. Goroutines may call it at once.
func (s *streams) notef(format string, args ...any) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.bar != nil {
		_ = s.bar.Clear()
	}
	_ = s.flush() // the error stays for the last flush
	fmt.Fprintf(s.messages, format+"\n", args...)
}

func (s *streams) printJSON(result any) error {
	s.endProgress()
	s.printedJSON = true
	encoder := json.NewEncoder(s.data)
	encoder.SetEscapeHTML(false)
	if !s.follows {
		encoder.SetIndent("", "  ")
	}
	return encoder.Encode(result)
}

// result prints a command's result as JSON, or calls print.
func (a *app) result(result any, print func()) error {
	if a.json {
		return a.printJSON(result)
	}
	print()
	return nil
}

// conclude is result for a command that ends with exitFindings if it has found differences or rejections.
func (a *app) conclude(result any, found bool, print func()) error {
	if err := a.result(result, print); err != nil || !found {
		return err
	}
	return exitFindings
}

// shown is how many problems or fields a command lists before it points to the rest.
const shown = 20

func firstShown[T any](items []T) []T { return items[:min(len(items), shown)] }

// printEach prints a line for each item. Print is printf or notef.
func printEach[T any](print func(string, ...any), format string, items []T) {
	for _, item := range items {
		print(format, item)
	}
}

// endList ends a list that was cut short at shown. Print is printf or notef.
func endList(print func(string, ...any), total int) {
	if total > shown {
		print("  and %d more; --json lists more of them", total-shown)
	}
}

// bytesProgress shows a bar if stderr is a terminal, and returns the function that advances it.
func (s *streams) bytesProgress(label string, total int64) func(int64) {
	return s.progress(label, total, progressbar.OptionShowBytes(true))
}

// documentProgress counts documents, whose number is not known beforehand.
func (s *streams) documentProgress(label string) func(int) {
	advance := s.progress(label, -1, progressbar.OptionShowCount())
	return func(n int) { advance(int64(n)) }
}

func (s *streams) progress(label string, total int64, unit progressbar.Option) func(int64) {
	s.endProgress()
	if !isTerminal(s.stderr) || total == 0 {
		return func(int64) {}
	}
	bar := progressbar.NewOptions64(total, unit, progressbar.OptionSetWriter(s.stderr), progressbar.OptionSetDescription(label),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(), progressbar.OptionSetSpinnerChangeInterval(0))
	s.bar = bar
	var done int64
	return func(n int64) {
		if done += n; total > 0 && done > total { // archives hold more than their size
			total = 2 * done
			bar.Reset()
			bar.ChangeMax64(total)
		}
		_ = bar.Set64(done)
	}
}

func (s *streams) endProgress() {
	if s.bar != nil {
		_ = s.bar.Finish()
		s.bar = nil
	}
}

// Package report writes the outcome of a test of many documents, as JUnit XML for CI and as one HTML page for people.
package report

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/atomicfile"
	"example.com/idocdb/internal/pipeline"
)

// Suite is what a report says of the whole test.
type Suite struct {
	Title    string    // the command
	Sides    [2]string // the headings of the two texts
	Totals   []Total
	Findings []finding.Finding
	Notes    []string
}

// Total is how many documents have a verdict.
type Total struct {
	Verdict string
	Count   int
	Failed  bool
}

// Case is the outcome for one document.
type Case struct {
	Name     string
	Places   []string // its files, each with a line
	Verdict  string
	Failed   bool
	Findings []finding.Finding
	// Texts are shown side by side, unless both are empty. The first starts in FirstLine of its file, or is not a file's text if that is 0.
	Texts     [2]string
	FirstLine int
}

// IsMinor reports whether its values are all the same, and only written differently.
func (c *Case) IsMinor() bool {
	return len(c.Findings) > 0 && !slices.ContainsFunc(c.Findings, func(f finding.Finding) bool { return f.Kind != finding.Format })
}

// A format writes cases as they come. The text before them is known only at the end.
type format interface {
	start() string // of every such report
	writeCase(w io.Writer, suite *Suite, c *Case) error
	writeAll(w io.Writer, suite *Suite, cases io.Reader) error
}

type output struct {
	format
	file              *atomicfile.File
	cases, minorCases pipeline.Spool
}

// Writer writes reports. The cases wait in temporary files, and the minor ones come last.
type Writer struct {
	Suite
	outputs []*output
	failed  bool
}

// Create starts the reports whose paths are not empty. Call Discard at the end, also after Finish.
func Create(suite Suite, junitPath, htmlPath string) (*Writer, error) {
	if junitPath != "" && htmlPath != "" && isSameFile(junitPath, htmlPath) {
		return nil, errors.New(htmlPath + ": both reports would go to the same file; give each its own")
	}
	w := &Writer{Suite: suite}
	for path, f := range map[string]format{junitPath: &junit{uses: map[string]int{}}, htmlPath: &page{shown: map[bool]int{}}} {
		if path == "" {
			continue
		}
		file, err := replace(path, f)
		if err != nil {
			w.Discard()
			return nil, err
		}
		w.outputs = append(w.outputs, &output{format: f, file: file})
	}
	return w, nil
}

// isSameFile compares the folders of files that do not exist yet.
func isSameFile(a, b string) bool {
	same := func(a, b string) bool {
		infoA, errA := os.Stat(a)
		infoB, errB := os.Stat(b)
		return errA == nil && errB == nil && os.SameFile(infoA, infoB)
	}
	return same(a, b) || filepath.Base(a) == filepath.Base(b) && same(filepath.Dir(a), filepath.Dir(b))
}

// replace refuses to overwrite a file that is not a report. If the user forgets the flag's value, the path is that of an input.
func replace(path string, f format) (*atomicfile.File, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > 0 && !startsWith(path, f.start())) {
		return nil, errors.New(path + ": it exists and is not a report; remove it, or give the report another file")
	}
	return atomicfile.Create(path)
}

func startsWith(path, start string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, int64(len(start))))
	return string(head) == start
}

// Add adds a case to each report.
func (w *Writer) Add(c *Case) (err error) {
	w.failed = w.failed || c.Failed
	for _, o := range w.outputs {
		spool := &o.cases
		if c.IsMinor() {
			spool = &o.minorCases
		}
		err = errors.Join(err, o.writeCase(spool, &w.Suite, c))
	}
	return err
}

// Finish writes the files, once the Suite is complete. Findings that belong to no document make a case
// of their own if no other has failed, so that CI never shows a failed test as green.
func (w *Writer) Finish() (err error) {
	if len(w.Findings) > 0 && !w.failed {
		err = w.Add(&Case{Name: "all documents together", Verdict: "different", Failed: true, Findings: w.Findings})
	}
	for _, o := range w.outputs {
		if err == nil {
			err = o.writeAll(o.file, &w.Suite, io.MultiReader(o.cases.Reader(), o.minorCases.Reader()))
		}
		if err == nil {
			err = o.file.Commit()
		}
	}
	return err
}

// Discard frees what the writer holds, and removes the files that are not finished.
func (w *Writer) Discard() {
	for _, o := range w.outputs {
		o.cases.Close()
		o.minorCases.Close()
		o.file.Discard()
	}
}

package workbench_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/idocdb/server"
)

// A browser has one tab. Clicks and keys are real input, and not events from a script.
type browser interface {
	navigate(url string) error
	evaluate(script string) (string, error)
	click(selector string, times int) error
	press(keys string, withControl bool) error // "\r" is Enter
}

// A launcher starts a browser. It calls answer with the text of each dialog, or with its kind if it has none.
type launcher func(t *testing.T, answer func(text string) (accept bool)) browser

// patience is how long a page may take on a busy machine.
const patience = 30 * time.Second

// browserTab is a browser on a site. A dialog that is not expected fails the test.
type browserTab struct {
	*testSite
	browser browser
	dialog  *atomic.Pointer[func(text string) bool]
}

func startTab(t *testing.T, launch launcher, config server.Config) browserTab {
	t.Helper()
	if testing.Short() {
		t.Skip("-short: it starts a browser")
	}
	b := browserTab{testSite: startSite(t, config), dialog: new(atomic.Pointer[func(string) bool])}
	b.browser = launch(t, func(text string) bool {
		if answer := b.dialog.Swap(nil); answer != nil {
			return (*answer)(text)
		}
		t.Errorf("the page asks %q", text)
		return true
	})
	return b
}

func inChromium(t *testing.T) browserTab {
	t.Helper()
	return startTab(t, launchChromium, server.Config{})
}

func inBothBrowsers(t *testing.T, test func(browserTab)) {
	t.Helper()
	for name, launch := range map[string]launcher{"Chromium": launchChromium, "Firefox": launchFirefox} {
		t.Run(name, func(t *testing.T) { test(startTab(t, launch, server.Config{})) })
	}
}

func findBrowser(t *testing.T, name string) string {
	t.Helper()
	program, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(name + " is not on PATH")
	} else if err != nil {
		t.Fatal(err)
	}
	return program
}

func (b browserTab) open(path string) { b.t.Helper(); b.check(b.browser.navigate(b.url + path)) }

func (b browserTab) click(selector string) {
	b.t.Helper()
	b.await(selector, "")
	b.check(b.browser.click(selector, 1))
}

func (b browserTab) press(keys string) { b.t.Helper(); b.check(b.browser.press(keys, false)) }

func (b browserTab) pressWithControl(key string) { b.t.Helper(); b.check(b.browser.press(key, true)) }

// fill replaces the text of an input.
func (b browserTab) fill(selector, text string) {
	b.t.Helper()
	b.click(selector)
	b.pressWithControl("a")
	b.press(text)
}

// edit selects a text in the open mapping, and types another in its place.
func (b browserTab) edit(old, text string) {
	b.t.Helper()
	b.click(".draft[open] textarea")
	b.evaluate(fmt.Sprintf(`{ const e = document.activeElement, at = e.value.indexOf(%q); e.setSelectionRange(at, at + %d); "" }`, old, len(old)))
	b.press(text)
}

func (b browserTab) evaluate(script string) string {
	b.t.Helper()
	result, err := b.browser.evaluate(script)
	b.check(err)
	return result
}

// await waits until the page is idle, and the first element that matches has a text or a value.
func (b browserTab) await(selector, want string) {
	b.t.Helper()
	script := fmt.Sprintf(`{
		const found = document.querySelector(%q);
		document.readyState !== "complete" || document.querySelector("[aria-busy]") ? "(busy)" : !found ? "(absent)" :
			"has " + (found.matches("input, textarea") ? found.value : found.textContent);
	}`, selector)
	for deadline := time.Now().Add(patience); ; time.Sleep(25 * time.Millisecond) {
		got, err := b.browser.evaluate(script) // it fails between two pages
		if text, isThere := strings.CutPrefix(got, "has "); err == nil && isThere && strings.Contains(text, want) {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("%s: %.2000q (%v), want %q", selector, got, err, want)
		}
	}
}

// drop drops files, given by name, on the page.
func (b browserTab) drop(files map[string]string) {
	b.t.Helper()
	encoded, err := json.Marshal(files)
	b.check(err)
	b.evaluate(`{
		const dataTransfer = new DataTransfer();
		for (const [name, text] of Object.entries(` + string(encoded) + `)) dataTransfer.items.add(new File([text], name));
		String(document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true})));
	}`)
}

// asked does something that opens a dialog with a text, and answers it.
func (b browserTab) asked(want string, accept bool, do func()) {
	b.t.Helper()
	texts := make(chan string, 1)
	b.dialog.Store(new(func(text string) bool {
		texts <- text
		return accept
	}))
	do()
	select {
	case text := <-texts:
		if !strings.Contains(text, want) {
			b.t.Errorf("the page asks %q, want %q", text, want)
		}
	case <-time.After(patience):
		b.t.Fatalf("the page does not ask %q", want)
	}
}

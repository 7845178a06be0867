package workbench_test

import (
	"cmp"
	"context"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

type chromium struct{ ctx context.Context }

// launchChromium fails the test for anything in the console but a request's status, such as a breach of the Content-Security-Policy.
func launchChromium(t *testing.T, answer func(string) bool) browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findBrowser(t, "chromium")), chromedp.WindowSize(1280, 900),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.IgnoreCertErrors) // the certificates are the tests' own
	ctx, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(closeBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	console, dialogs := chromedp.Console(ctx), chromedp.Events(ctx, page.JavascriptDialogOpening)
	var listening sync.WaitGroup
	listening.Go(func() {
		for message, err := range console {
			if err != nil {
				return
			} else if !strings.Contains(message.Text, "the server responded with a status") {
				t.Errorf("in the console: %v", message)
			}
		}
	})
	listening.Go(func() {
		for dialog, err := range dialogs {
			if err != nil {
				return
			}
			_, _ = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: answer(cmp.Or(dialog.Message, string(dialog.Type)))})
		}
	})
	t.Cleanup(func() { closeTab(); listening.Wait() })
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	return chromium{ctx}
}

func (c chromium) do(action chromedp.Action[chromedp.Void]) error {
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	return chromedp.Do(ctx, action)
}

func (c chromium) navigate(url string) error { return c.do(chromedp.Navigate(url)) }

func (c chromium) evaluate(script string) (string, error) {
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[string](script))
}

func (c chromium) click(selector string, times int) (err error) {
	for i := 0; i < times && err == nil; i++ {
		err = c.do(chromedp.Click(chromedp.CSS(selector)))
	}
	return err
}

func (c chromium) press(keys string, withControl bool) error {
	if withControl {
		return c.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	}
	return c.do(chromedp.KeyEvent(keys))
}

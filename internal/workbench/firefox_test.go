package workbench_test

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// firefox speaks as much of WebDriver BiDi as the tests need.
type firefox struct {
	ctx     context.Context
	conn    *websocket.Conn
	tab     string
	lastID  atomic.Int64
	waiting sync.Map // by id, the channel for a command's answer
}

type bidiMessage struct {
	ID      int64
	Method  string
	Message string // of an error
	Params  struct{ Context, Type, Message string }
	Result  struct {
		Contexts         []struct{ Context string }
		Result           struct{ Value json.RawMessage }
		ExceptionDetails struct{ Text string }
	}
}

// offline keeps Firefox from calling home: it may reach only this machine.
const offline = `user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false); user_pref("network.connectivity-service.enabled", false);`

func launchFirefox(t *testing.T, answer func(string) bool) browser {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	program, profile := findBrowser(t, "firefox-esr"), t.TempDir()
	check(os.WriteFile(filepath.Join(profile, "user.js"), []byte(offline), 0o600))
	ctx, cancel := context.WithTimeout(context.Background(), 6*patience)
	command := exec.CommandContext(ctx, program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	command.Env, command.SysProcAttr = append(os.Environ(), "HOME="+profile), &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	log, err := command.StderrPipe()
	check(err)
	check(command.Start())
	t.Cleanup(func() { cancel(); _ = command.Wait() })
	address := ""
	for lines := bufio.NewScanner(log); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "WebDriver BiDi listening on ")
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()

	f := &firefox{ctx: ctx}
	f.conn, _, err = websocket.Dial(ctx, address+"/session", nil) //nolint:bodyclose // the connection has taken it over
	check(err)
	f.conn.SetReadLimit(-1)
	go f.listen(answer)
	_, err = f.call("session.new", `{"capabilities": {"alwaysMatch": {"unhandledPromptBehavior": {"default": "ignore", "beforeUnload": "ignore"}}}}`)
	check(err)
	_, err = f.call("session.subscribe", `{"events": ["browsingContext.userPromptOpened"]}`)
	check(err)
	tabs, err := f.call("browsingContext.getTree", `{}`)
	check(err)
	f.tab = tabs.Result.Contexts[0].Context
	return f
}

func (f *firefox) listen(answer func(string) bool) {
	for {
		var m bidiMessage
		if wsjson.Read(f.ctx, f.conn, &m) != nil {
			return
		}
		if reply, isAwaited := f.waiting.LoadAndDelete(m.ID); isAwaited {
			reply.(chan bidiMessage) <- m
		} else if m.Method == "browsingContext.userPromptOpened" {
			accept := answer(cmp.Or(m.Params.Message, m.Params.Type) + " " + m.Params.Type)
			go func() {
				_, _ = f.call("browsingContext.handleUserPrompt", fmt.Sprintf(`{"context": %q, "accept": %t}`, m.Params.Context, accept))
			}()
		}
	}
}

func (f *firefox) call(method, parameters string) (bidiMessage, error) {
	id, reply := f.lastID.Add(1), make(chan bidiMessage, 1)
	f.waiting.Store(id, reply)
	if err := f.conn.Write(f.ctx, websocket.MessageText, fmt.Appendf(nil, `{"id": %d, "method": %q, "params": %s}`, id, method, parameters)); err != nil {
		return bidiMessage{}, err
	}
	select {
	case m := <-reply:
		if failure := cmp.Or(m.Message, m.Result.ExceptionDetails.Text); failure != "" {
			return m, errors.New(method + ": " + failure)
		}
		return m, nil
	case <-f.ctx.Done():
		return bidiMessage{}, f.ctx.Err()
	}
}

func asJSON(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

func (f *firefox) navigate(url string) error {
	_, err := f.call("browsingContext.navigate", fmt.Sprintf(`{"context": %q, "url": %q, "wait": "complete"}`, f.tab, url))
	return err
}

func (f *firefox) evaluate(script string) (result string, _ error) {
	m, err := f.call("script.evaluate", fmt.Sprintf(`{"target": {"context": %q}, "expression": %s, "awaitPromise": false}`, f.tab, asJSON(script)))
	if err != nil {
		return "", err
	}
	return result, json.Unmarshal(m.Result.Result.Value, &result)
}

func (f *firefox) perform(source string, actions ...string) error {
	_, err := f.call("input.performActions", fmt.Sprintf(`{"context": %q, "actions": [{"type": %q, "id": %[2]q, "actions": [%s]}]}`,
		f.tab, source, strings.Join(actions, ",")))
	return err
}

func (f *firefox) click(selector string, times int) error {
	move, err := f.evaluate(fmt.Sprintf(`{
		const target = document.querySelector(%q);
		target.scrollIntoView({block: "center"});
		const box = target.getBoundingClientRect();
		JSON.stringify({type: "pointerMove", x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2)});
	}`, selector))
	if err != nil {
		return err
	}
	return f.perform("pointer", move+strings.Repeat(`, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}`, times))
}

func (f *firefox) press(keys string, withControl bool) error {
	const enter, control = "\uE007", "\uE009"
	stroke := func(key, between string) string {
		return fmt.Sprintf(`{"type": "keyDown", "value": %s}, %s{"type": "keyUp", "value": %[1]s}`, asJSON(key), between)
	}
	var strokes []string
	for _, key := range strings.ReplaceAll(keys, "\r", enter) {
		strokes = append(strokes, stroke(string(key), ""))
	}
	if withControl {
		return f.perform("key", stroke(control, strings.Join(strokes, ",")+","))
	}
	return f.perform("key", strokes...)
}

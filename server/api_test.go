package server_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/idocdb/inbound"
	"example.com/idocdb/server"
)

// pagesOf follows a list to its end, and returns the ids on each page.
func (s *running) pagesOf(path string) string {
	s.t.Helper()
	var pages [][]int64
	for after := ""; ; {
		var page struct {
			Documents, Rejects []struct{ ID int64 }
			Next               json.RawMessage
		}
		s.get(path + "&after=" + after).is(200).decode(&page)
		var ids []int64
		for _, item := range append(page.Documents, page.Rejects...) {
			ids = append(ids, item.ID)
		}
		if pages, after = append(pages, ids), strings.Trim(string(page.Next), `"`); after == "" || len(pages) > 10 {
			return fmt.Sprint(pages)
		}
	}
}

func TestAPIListsInPages(t *testing.T) {
	s := runService(t, server.Config{})
	s.post(memos(memo(11, "a"), memo(12, "b"), memo(13, "c"), memo(14, "deleted"))).is(200)
	s.post("day one\nday two\n").is(200)
	for _, rejected := range []string{memos(undatedMemo(1)), "<broken", memos(undatedMemo(2))} {
		s.post(rejected)
	}
	s.sql(`delete from memo.document where _doc = 4; update idocdb.documents set received_at = '2020-06-01 12:00Z' where id = 3`, "")
	for path, want := range map[string]string{
		"/api/documents?limit=2":                    "[[6 5] [2 1] [3]]",
		"/api/documents?limit=5":                    "[[6 5 2 1 3]]",
		"/api/documents?limit=1&type=MEMO01":        "[[2] [1] [3]]",
		"/api/documents?key=12":                     "[[2]]",
		"/api/documents?key=0000000000000012":       "[[2]]",
		"/api/documents?key=14":                     "[[]]",
		"/api/documents?key=%27+or+true--":          "[[]]",
		"/api/documents?to=2020-06-02":              "[[3]]",
		"/api/documents?to=2020-06-01T12:00:00Z":    "[[]]",
		"/api/documents?from=2020-06-02&type=memo":  "[[2 1]]",
		"/api/rejects?limit=2":                      "[[1 2] [3]]",
		"/api/rejects?limit=3":                      "[[1 2 3]]",
		"/api/rejects?type=MEMO01":                  "[[1 3]]",
		"/api/rejects?reason=malformed":             "[[2]]",
		"/api/rejects?type=memo&path=E1MEMO%2FDAY":  "[[1 3]]",
		"/api/rejects?type=memo&path=E1MEMO%2FNONE": "[[]]",
	} {
		if got := s.pagesOf(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestAPIFetchesADocument(t *testing.T) {
	s := runService(t, server.Config{})
	message := memos(memo(1, "as sent"), memo(2, "neighbour"))
	s.post(message).is(200)
	s.sql("update memo.e1memo set words = 'edited' where _doc = 1", "")
	s.get("/api/documents/1/content").equals(memos(memo(1, "edited")))
	s.get("/api/documents/1/original").equals(message)
	s.get("/api/documents/1/rows").is(200, `"day":"2026-01-31","words":"edited"}]`, `"mandt":null`)
	s.get("/api/documents/1/content?format=flat").is(200, "20260131edited")
	if got := s.get("/api/documents/1/content").header.Get("Content-Disposition"); got != "attachment; filename=000001-posted.xml" {
		t.Errorf("Content-Disposition is %s", got)
	}
	s.sql("update memo.e1memo set words = chr(1) where _doc = 1", "")
	s.get("/api/documents/1/content").is(422, "words")
	s.sql("delete from idocdb.originals", "")
	if got := s.get("/api/documents/1/original").is(404).header.Get("Content-Disposition"); got != "" {
		t.Errorf("an error has the Content-Disposition %s", got)
	}
}

func TestAPIWithoutOriginals(t *testing.T) {
	s := runService(t, server.Config{Load: inbound.Options{NoOriginals: true}})
	s.post(memos(memo(1, "one"))).is(200)
	s.get("/api/documents/1").is(200, `"has_original":false`)
	s.get("/api/documents/1/original").is(404)
}

func TestAPIReplaysRejects(t *testing.T) {
	s := runService(t, server.Config{})
	s.post(memos(memo(1, "first"), undatedMemo(2), undatedMemo(3))).is(422)
	s.post(memos(memo(1, "second"))).is(422)
	s.get("/api/rejects/1/input").equals(memos(undatedMemo(2)))
	s.request("POST", "/api/rejects/1/replay", nil).is(200, `"received":1,"stored":0,"duplicates":0,"rejected":1`)
	s.apply(strings.Replace(memoMapping, "format: date", "format: text", 1))
	s.request("POST", "/api/rejects/1/replay", nil).is(200, `"received":1,"stored":1`)
	s.get("/api/rejects/1").is(404)
	s.request("POST", "/api/rejects/replay?raeson=conflict", nil).is(400, "raeson")
	s.request("POST", "/api/rejects/replay?reason=conflicted", nil).is(400, "reason must be")
	s.request("POST", "/api/rejects/replay?on_conflict=replcae", nil).is(400, "on_conflict")
	s.request("POST", "/api/rejects/replay", nil).is(200, `"received":2,"stored":1,"duplicates":0,"rejected":1`)
	s.request("POST", "/api/rejects/replay?reason=conflict&on_conflict=replace", nil).is(200, `"received":1,"stored":1`)
	s.sql("select words from memo.e1memo order by _doc", "second\nlate\nlate")
}

func TestAPIRefusesAFilterThatItWouldNotRead(t *testing.T) {
	s := runService(t, server.Config{})
	s.post(memos(undatedMemo(1))).is(422)
	for contentType, body := range map[string]string{
		"application/json":                `{"reason": "conflict"}`,
		"multipart/form-data; boundary=b": "--b\r\nContent-Disposition: form-data; name=reason\r\n\r\nconflict\r\n--b--\r\n",
		"":                                "reason=conflict",
	} {
		s.request("POST", "/api/rejects/replay", strings.NewReader(body), "Content-Type", contentType).is(400, "in the URL")
	}
	s.request("POST", "/api/rejects/replay", strings.NewReader("reason=conflict"), "Content-Type", "application/x-www-form-urlencoded").is(200, `"received":0`)
}

func TestALargeFormLeavesNoTemporaryFile(t *testing.T) {
	s := runService(t, server.Config{})
	pattern := filepath.Join(os.TempDir(), "multipart-*")
	before, _ := filepath.Glob(pattern)
	form := "--b\r\nContent-Disposition: form-data; name=file; filename=large.xml\r\n\r\n" + strings.Repeat("x", 33<<20) + "\r\n--b--\r\n"
	s.request("POST", "/tune/preview", strings.NewReader(form), "Content-Type", "multipart/form-data; boundary=b").is(400)
	if after, _ := filepath.Glob(pattern); len(after) > len(before) {
		t.Errorf("left behind: %s", after)
	}
}

func TestAPIReplaysMoreThanAPage(t *testing.T) {
	s := runService(t, server.Config{})
	var undated []string
	for number := range 60 {
		undated = append(undated, undatedMemo(number+1))
	}
	s.post(memos(undated...)).is(422)
	s.request("POST", "/api/rejects/replay?type=MEMO01", nil).is(200, `"received":60`)
}

func TestReplayingAGroupKeepsANewerVersion(t *testing.T) {
	s := runService(t, server.Config{})
	s.post(memos(memo(1, "first"))).is(200)
	s.post(memos(memo(1, "second"))).is(422)
	s.post(memos(memo(1, "third"))).is(422)
	s.request("POST", "/api/rejects/2/replay?on_conflict=replace", nil).is(200, `"stored":1`)
	s.request("POST", "/api/rejects/replay?on_conflict=replace", nil).is(200, `"stored":0`, `"skipped":1`)
	s.request("POST", "/rejects/replay?on_conflict=replace&mapping=memo&reason=conflict&path=EDI_DC40/DOCNUM", nil)
	s.sql("select words, (select count(*) from idocdb.rejects) from memo.e1memo", "third|1")
}

func TestAPIAnswersClientErrorsWith4xx(t *testing.T) {
	s := runService(t, server.Config{})
	for path, want := range map[string]int{
		"documents?limit=0": 400, "documents?limit=1001": 400, "documents?from=yesterday": 400, "documents?key=%00": 400,
		"documents?type=%ff": 400, "documents/0": 400, "documents/1/content?format=pdf": 400, "rejects?after=x": 400,
		"documents?typ=memo": 400, "documents?key=1&key=2": 400, "status?type=memo": 400, "documents/1/original?format=xml": 400,
		"rejects?mapping=memo": 400, "rejects?reason=bad": 400, "rejects?type=a;b": 400, "rejects?type=none": 404,
		"documents?type=none": 404, "documents?after=x": 404, "documents?after=9223372036854775807-1": 404,
		"documents/9": 404, "documents/9/rows": 404, "documents/9/content": 404, "documents/9/original": 404, "rejects/9/input": 404,
	} {
		if r := s.get("/api/" + path); r.status != want || !strings.HasPrefix(r.body, `{"error":"`) {
			t.Errorf("%s: got %d %s, want %d", path, r.status, r.body, want)
		}
	}
}

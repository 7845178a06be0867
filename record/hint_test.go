package record_test

import (
	"encoding/json"
	"strings"
	"testing"

	"example.com/idocdb/record"
)

func TestAHintIsWordsInJSON(t *testing.T) {
	text, err := json.Marshal(record.Problem{Reason: record.Malformed, File: "a.xml", Cause: "it is not UTF-8", Hint: record.HintEncoding})
	if err != nil || !strings.Contains(string(text), "--encoding") {
		t.Errorf("got %s, %v", text, err)
	}
}

package cmd_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/idocdb/cmd"
)

// Users know the word only as a key of the mapping, which `tune --standard` adds.
func TestIdentityMeansOnlyTheMappingsKey(t *testing.T) {
	help := func(args ...string) string {
		var text strings.Builder
		if status := cmd.Run(t.Context(), append(args, "--help"), nil, &text, &text, cmd.Options{}); status != 0 {
			t.Fatal(text.String())
		}
		return text.String()
	}
	texts := map[string]string{"idocdb": help()}
	for _, command := range regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`).FindAllStringSubmatch(help(), -1) {
		texts[command[1]] = help(command[1])
	}
	pages, _ := filepath.Glob("../internal/*/templates/*.html")
	for _, file := range append(pages, "../internal/report/page.html", "../server/openapi.yaml") {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		texts[file] = string(text)
	}
	for name, text := range texts {
		text = strings.Replace(text, "the key, identity and views entries", "", 1)
		if line := regexp.MustCompile(`(?i).*identit.*`).FindString(text); line != "" {
			t.Errorf("%s has %q", name, line)
		}
	}
	if texts["tune"] == "" || len(pages) == 0 {
		t.Error("the commands or the pages were not found")
	}
}

package cmd_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/idocdb/cmd"
)

func TestEvolveReportsAMappingFolderThatItCannotRead(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "mappings")
	if err := os.Mkdir(folder, 0); err != nil {
		t.Fatal(err)
	}
	if _, err := os.ReadDir(folder); err == nil {
		t.Skip("this user can read any folder")
	}
	var stderr strings.Builder
	args := []string{"ingest", "--evolve", "-m", folder, "--data-dir", t.TempDir(), "-"}
	status := cmd.Run(t.Context(), args, strings.NewReader("<a><n>1</n></a>"), io.Discard, &stderr, cmd.Options{})
	if status != 2 || !strings.HasPrefix(stderr.String(), "idocdb: read mapping") {
		t.Errorf("status %d: %s", status, &stderr)
	}
}

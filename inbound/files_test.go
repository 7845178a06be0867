package inbound_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/idocdb/inbound"
)

func TestFindListsFoldersInNameOrder(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"in/b", "in/a/z", "in/.hidden", "in/.git/x"} {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(filepath.Base(name)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("..", "in/a/loop"); err != nil {
		t.Fatal(err)
	}
	files, err := inbound.Find(t.Context(), []string{"in", "-", "in/.hidden"}, strings.NewReader("piped"))
	if err != nil {
		t.Fatal(err)
	}
	defer files.Close()
	for range 2 {
		var got []string
		for input, err := range files.Inputs() {
			if err != nil {
				t.Fatal(err)
			}
			body, _ := io.ReadAll(io.NewSectionReader(input.Body, 0, input.Size))
			got = append(got, input.Name+"="+string(body))
		}
		if want := []string{"in/a/z=z", "in/b=b", "stdin=piped", "in/.hidden=.hidden"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

package idocdb_test

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "example.com/idocdb/"

// productPackages returns the packages by their folders, without those that serve only tests and examples.
func productPackages(t *testing.T) map[string]*build.Package {
	t.Helper()
	packages := map[string]*build.Package{}
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == "." {
			return err
		}
		if slices.Contains([]string{".git", "examples", "testdata", "testtools", "pgtest", "idocdb"}, entry.Name()) {
			return fs.SkipDir
		}
		if p, err := build.ImportDir(dir, 0); err == nil {
			packages[dir] = p
		}
		return nil
	})
	if err != nil || packages["store"] == nil {
		t.Fatalf("found %d packages: %v", len(packages), err)
	}
	return packages
}

func TestImportsFollowTheArchitecture(t *testing.T) {
	page, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	packages, tiers, tier := productPackages(t), map[string]int{}, 0
	for _, row := range regexp.MustCompile("(?m)^\\| (\\d\\. \\w+ )?\\| (`.*?) \\|").FindAllStringSubmatch(string(page), -1) {
		if row[1] != "" {
			tier++
		}
		for name := range strings.SplitSeq(strings.ReplaceAll(row[2], "`", ""), ", ") {
			if tiers[name] = tier; packages[name] == nil {
				t.Errorf("the page lists %s, which is no package", name)
			}
		}
	}
	if tier != 5 {
		t.Errorf("the page has %d tiers", tier)
	}
	for name, p := range packages {
		if tiers[name] == 0 {
			t.Errorf("%s has no tier in docs/architecture.md", name)
		}
		for _, imported := range p.Imports {
			if ours, ok := strings.CutPrefix(imported, module); ok && tiers[ours] < tiers[name] {
				t.Errorf("%s imports %s, which is in a tier above it", name, ours)
			}
		}
	}
}

func TestInferringAndComparingNeedNoDatabase(t *testing.T) {
	packages := productPackages(t)
	var follow func(chain ...string)
	follow = func(chain ...string) {
		for _, imported := range packages[chain[len(chain)-1]].Imports {
			if ours, ok := strings.CutPrefix(imported, module); ok {
				follow(append(chain, ours)...)
			} else if strings.HasPrefix(imported, "github.com/jackc/") {
				t.Fatalf("%s imports %s", strings.Join(chain, " → "), imported)
			}
		}
	}
	follow("tune")
	follow("compare")
}

func TestThePublicAPIHasNoInternalTypes(t *testing.T) {
	for name, p := range productPackages(t) {
		if strings.HasPrefix(name, "internal/") {
			continue
		}
		for _, source := range p.GoFiles {
			files := token.NewFileSet()
			file, err := parser.ParseFile(files, filepath.Join(name, source), nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			ast.FileExports(file)
			ast.Inspect(file, func(n ast.Node) bool {
				switch n := n.(type) {
				case *ast.BlockStmt:
					return false
				case *ast.FuncDecl:
					return n.Recv == nil || hasExportedName(n.Recv.List[0].Type)
				case *ast.SelectorExpr:
					isInternal := func(imported string) bool {
						return strings.HasPrefix(imported, module+"internal/") && path.Base(imported) == n.X.(*ast.Ident).Name
					}
					if _, ok := n.X.(*ast.Ident); ok && slices.ContainsFunc(p.Imports, isInternal) {
						t.Errorf("%v: the public API shows %s.%s", files.Position(n.Pos()), n.X, n.Sel)
					}
				}
				return true
			})
		}
	}
}

func hasExportedName(receiver ast.Expr) (exported bool) {
	ast.Inspect(receiver, func(n ast.Node) bool {
		name, ok := n.(*ast.Ident)
		exported = exported || ok && name.IsExported()
		return true
	})
	return exported
}

package compare

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
)

// A group is the documents of both sides that have one key, or the name of one file.
type group struct {
	key    string
	byName bool // its documents are paired by their content
	sides  [2][]*document
	size   int64 // of their texts
	// isBroken says that it is what cannot be read of a file, and what lacks a partner in the file of that name.
	isBroken bool
	// fault is set where its documents cannot be paired.
	fault *finding.Finding
}

// groupAll returns the groups in the order of A, and then of B.
func (c *comparison) groupAll(sides [2]Side, documents [2][]*document) (groups []*group) {
	names := pairNames(sides, documents)
	identities, filesWithoutKey, brokenFiles := [2]map[string]bool{{}, {}}, [2]map[string]bool{{}, {}}, [2]map[string]bool{{}, {}}
	for side := range documents {
		for _, d := range documents[side] {
			switch {
			case d.isKeyed:
				identities[side][d.identity] = true
			case d.problem == nil:
				filesWithoutKey[side][names[side][d.file]] = true
			default:
				brokenFiles[side][names[side][d.file]] = true
			}
		}
	}
	byID := map[string]*group{}
	for side := range documents {
		for _, d := range documents[side] {
			g, id := &group{key: names[side][d.file]}, ""
			switch {
			case d.problem != nil, brokenFiles[1-side][g.key] && !filesWithoutKey[1-side][g.key] && !identities[1-side][d.identity]:
				g.isBroken, id = true, "broken "+g.key
			// A partner that has lost its namespace has lost its mapping, too.
			case !d.isKeyed, filesWithoutKey[1-side][g.key] && !identities[1-side][d.identity] && d.raw.Mapping.Namespace != "":
				g.byName, id = true, "name "+g.key
			case d.identity == "":
				g.fault = &finding.Finding{Kind: finding.NoKey, Cause: "its key is missing, so it is not paired; it needs " + c.keyPaths(d)}
			default:
				g.key, id = d.key, "key "+d.identity
			}
			if known := byID[id]; known != nil && id != "" {
				g = known
			} else {
				byID[id], groups = g, append(groups, g)
			}
			g.size += d.size + 1
			if g.sides[side] = append(g.sides[side], d); !g.byName && !g.isBroken && len(g.sides[side]) > 1 {
				g.fault = &finding.Finding{Kind: finding.DuplicateKey, Inbound: g.key, Cause: fmt.Sprintf(
					"several documents of one side have this key, so none is paired; name more fields than %s", c.keyPaths(d))}
			}
		}
	}
	return groups
}

func (c *comparison) keyPaths(d *document) string {
	paths := c.PairBy
	if c.pairsByMapping() {
		paths = slice.Map(d.raw.Mapping.KeyParts, metadata.KeyPart.Paths)
	}
	return strings.Join(paths, " and ")
}

// pairNames gives each file of both sides its name within that side, such that partners have the same.
func pairNames(sides [2]Side, documents [2][]*document) (names [2]map[string]string) {
	for side := range sides {
		names[side] = map[string]string{}
		for _, d := range documents[side] {
			names[side][d.file] = sides[side].within(d.file)
		}
	}
	if areSingleFiles(sides, documents) {
		for file := range names[1] {
			names[1][file] = names[0][documents[0][0].file]
		}
		return names
	}
	if len(unmatched(names, 0)) == len(names[0]) { // an archive often holds one folder, such as old/
		names[0], names[1] = withoutCommonFolder(names[0]), withoutCommonFolder(names[1])
	}
	// A file without a partner of its name may have one in another form: order.xml and order.txt.
	byStem := func(side int) map[string][]string {
		files := map[string][]string{}
		for _, file := range unmatched(names, side) {
			stem := strings.TrimSuffix(names[side][file], path.Ext(names[side][file]))
			files[stem] = append(files[stem], file)
		}
		return files
	}
	inA := byStem(0)
	for stem, files := range byStem(1) {
		if len(files) == 1 && len(inA[stem]) == 1 {
			names[1][files[0]] = names[0][inA[stem][0]]
		}
	}
	return names
}

// within returns a file's name without the side's own, and without that of a gzip around it.
func (s Side) within(file string) string {
	name := filepath.Base(file)
	if member, isMember := strings.CutPrefix(file, s.Path+"!"); isMember {
		name = strings.TrimPrefix(member, "./")
	} else if relative, err := filepath.Rel(s.Path, file); s.IsFolder && err == nil {
		name = relative
	}
	if end := strings.LastIndex(name, ".gz!"); end >= 0 && !strings.HasSuffix(name[:end], ".tar") {
		return name[:end]
	}
	return name
}

// areSingleFiles reports whether each side is one file, or an archive of one.
func areSingleFiles(sides [2]Side, documents [2][]*document) bool {
	for side, all := range documents {
		if sides[side].IsFolder || len(all) == 0 || slices.ContainsFunc(all, func(d *document) bool { return d.file != all[0].file }) {
			return false
		}
	}
	return true
}

// unmatched returns the files of a side whose names the other lacks.
func unmatched(names [2]map[string]string, side int) (files []string) {
	other := map[string]bool{}
	for _, name := range names[1-side] {
		other[name] = true
	}
	for file, name := range names[side] {
		if !other[name] {
			files = append(files, file)
		}
	}
	return files
}

func withoutCommonFolder(names map[string]string) map[string]string {
	shorter, common := map[string]string{}, ""
	for file, name := range names {
		folder, rest, isInFolder := strings.Cut(name, "/")
		if common = cmp.Or(common, folder); !isInFolder || folder != common {
			return names
		}
		shorter[file] = rest
	}
	return shorter
}

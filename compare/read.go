package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"iter"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/fieldpath"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// A document is what stays in memory of one. Its text waits in the spool, and is read again only if it differs from its partner.
type document struct {
	side    int
	file    string
	line    int
	problem *record.Problem // why it cannot be read; nothing below is set then

	isKeyed       bool   // or else it is paired by its file's name
	key, identity string // the key as it is shown, and as it is compared; empty if it is missing
	digest        uint64 // of its content without what is ignored

	raw      codec.RawDocument // without its text
	root     string            // the name of its element
	header   []string          // see headerOf
	style    *codec.Style
	spool    *pipeline.Spool
	at, size int64
}

// A worker has the state of one goroutine.
type worker struct {
	coder    codec.Coder
	places   map[placeKey]*place
	arena    tree.Arena
	comparer diff.Comparer
	header   []string // the latest
	err      error    // the first of treeOf
}

// reset reuses the memory of the worker's trees, so they must no longer be used.
func (w *worker) reset() {
	w.arena.Reset()
	w.coder.Arena = &w.arena
}

type placeKey struct {
	elements [sources]*metadata.Element
	senders  [sources]*metadata.Sender
	root     string
}

// placeOf returns the place of a document's own element, given the mapping of each source or none.
func (w *worker) placeOf(c *comparison, document *tree.Node, mappings ...*metadata.Mapping) *place {
	key := placeKey{root: document.Name}
	for source, m := range mappings {
		if m != nil {
			key.elements[source], key.senders[source] = m.Root, codec.SenderOf(m, document)
		}
	}
	if w.places == nil {
		w.places = map[placeKey]*place{}
	}
	if w.places[key] == nil {
		key.root = strings.Clone(key.root)
		w.places[key] = newPlace(&scope{comparison: c, senders: key.senders}, []string{key.root}, key.elements, nil)
	}
	return w.places[key].variantFor(document)
}

// readBoth returns the documents of each side, in order. It reads both at once, since one goroutine opens all files of a side.
func (c *comparison) readBoth(ctx context.Context, sides [2]Side) (documents [2][]*document, _ error) {
	group, ctx := errgroup.WithContext(ctx)
	for side := range sides {
		group.Go(func() (err error) {
			documents[side], err = c.read(ctx, sides[side].Inputs, side)
			return err
		})
	}
	err := group.Wait()
	return documents, err
}

func (c *comparison) read(ctx context.Context, inputs record.Inputs, side int) (documents []*document, _ error) {
	spool := &c.spools[side]
	batches := func(ctx context.Context) iter.Seq2[*pipeline.Batch, error] {
		return pipeline.Batches(ctx, inputs, c.open, pipeline.Originals{})
	}
	type summed struct {
		*pipeline.Batch
		documents []*document
	}
	sum := func(_ context.Context, w *worker, batch *pipeline.Batch) (_ summed, err error) {
		documents := make([]*document, len(batch.Items))
		for i := 0; i < len(documents) && err == nil; i++ {
			documents[i], err = c.summarize(w, &batch.Items[i])
		}
		return summed{batch, documents}, err
	}
	var texts []byte
	err := series.Each(pipeline.Map(ctx, c.jobs, batches, sum), func(batch summed) error {
		start := spool.Reader().Size()
		texts = texts[:0]
		for i, d := range batch.documents {
			text := batch.Items[i].RawDocument.Text
			d.side, d.spool, d.at, d.size, texts = side, spool, start+int64(len(texts)), int64(len(text)), append(texts, text...)
		}
		documents = append(documents, batch.documents...)
		if c.Progress != nil {
			c.reporting.Lock()
			c.Progress(batch.Bytes)
			c.reporting.Unlock()
		}
		_, err := spool.Write(texts)
		return err
	})
	return documents, err
}

// open treats XML that no mapping matches as one document. Its mapping then has only a path, and no Root.
func (c *comparison) open(input record.Input, _ func()) (*codec.Message, error) {
	message, err := c.set.Open(input)
	if err != nil || message.Root == nil {
		return message, err
	}
	return codec.NewContentSet(&metadata.Mapping{Document: "/" + message.Root.Name}).Open(input)
}

func (c *comparison) summarize(w *worker, item *pipeline.Item) (*document, error) {
	raw := item.RawDocument
	d := &document{file: item.Message.Name, line: (&record.Arrival{Line: raw.Line, Input: raw.Text}).FirstLine(), problem: item.Problem}
	if d.problem != nil {
		return d, nil
	}
	var err error
	if d.style, err = w.coder.Style(item.Message.Style); err != nil { // unlike the item's, it does not keep the message's text alive
		return nil, err
	}
	if raw.Mapping != nil && raw.Mapping.Root == nil { // see open
		raw.Mapping = nil
	}
	w.reset()
	root, err := w.coder.Tree(d.style, raw)
	if problem, ok := errors.AsType[*record.Problem](err); ok {
		if d.problem, problem.File = problem, d.file; raw.Mapping == nil {
			problem.Hint = record.HintInfer
		}
		return d, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", d.file, err)
	}
	d.raw = codec.RawDocument{Line: raw.Line, Type: strings.Clone(raw.Type), Mapping: raw.Mapping, Packet: raw.Packet}
	d.root, d.header = strings.Clone(root.Name), w.headerOf(raw.Mapping, item)
	d.addHeader(root)
	s := scan{comparison: c, root: root, keys: make([]string, len(c.PairBy)), depths: make([]int, len(c.PairBy))}
	if d.digest = s.visit(root, w.placeOf(c, root)); raw.Packet != nil {
		d.digest = diff.Mix(d.digest, s.hash(raw.Packet))
	}
	if sender := codec.SenderOf(raw.Mapping, root); sender != nil { // the same texts may mean other values
		d.digest = diff.Mix(d.digest, uint64(1+slices.Index(raw.Mapping.Senders, sender)))
	}
	d.isKeyed = !c.pairsByMapping() || raw.Mapping != nil && len(raw.Mapping.Key) > 0
	if !c.pairsByMapping() && !slices.Contains(s.keys, "") {
		d.key, d.identity = strings.Clone(record.Key(s.keys).String()), fmt.Sprintf("%q", s.keys)
	} else if c.pairsByMapping() && d.isKeyed {
		if key, identity := w.coder.KeyOfTree(item.Message, d.style, raw); key != nil {
			d.key, d.identity = strings.Clone(key.String()), string(identity[:])
		}
	}
	return d, nil
}

// keyText gives a DOCNUM all its digits, as a load does.
func keyText(n *tree.Node, at *place) string {
	if len(at.path) > 1 && idoc.IsNumberField(at.path[len(at.path)-2], n.Name) {
		return idoc.FullNumber(n.Text)
	}
	return strings.TrimSpace(n.Text)
}

// A scan goes through a document once, for its key, its digest and the rules that it uses.
type scan struct {
	*comparison
	root *tree.Node
	// A part of the key is the first of the outermost fields that its path matches, so that ID means the document's own.
	keys   []string
	depths []int // 0 until one is found
}

func (s *scan) visit(n *tree.Node, p *place) (digest uint64) {
	for _, r := range p.own {
		lacks := func(field fieldpath.Path) bool { found, _ := p.first(n, field.Steps); return found == nil }
		if !r.isUsed.Load() && !slices.ContainsFunc(r.fields, lacks) { // reading shares the cache line among the workers
			r.isUsed.Store(true)
		}
		if r.kind == pairBy && cmp.Or(s.depths[r.part], len(p.path)+1) > len(p.path) {
			s.keys[r.part], s.depths[r.part] = keyText(n, p), len(p.path)
		}
	}
	digest = s.hash(n)
	for field := range p.rowFields(n) { // it counts even if it is ignored
		digest = diff.Mix(digest, maphash.String(s.seed, field.Text))
	}
	for _, child := range n.Children {
		if child.TextBefore != "" {
			digest = diff.Mix(digest, uint64(len(child.TextBefore)))
		}
		at := p.child(n, child)
		if below := s.visit(child, at); !at.isIgnored {
			digest = diff.Mix(digest, below)
		}
	}
	return digest
}

// hash leaves out the children of n.
func (s *scan) hash(n *tree.Node) uint64 {
	hash := diff.Mix(maphash.String(s.seed, n.Name), maphash.String(s.seed, n.Text))
	if namespace := diff.Namespace(s.root, n.Prefix, n.Namespace); namespace != "" && !s.IgnoreNamespaces {
		hash = diff.Mix(hash, maphash.Comparable(s.seed, [2]string{namespace, n.TextNamespace}))
	}
	return hash
}

// treeOf reads a document again. If it cannot, the tree is empty and the worker has an error, so its verdicts do not count.
func (w *worker) treeOf(d *document) (root *tree.Node) {
	var text strings.Builder
	text.Grow(int(d.size))
	_, errRead := io.CopyN(&text, io.NewSectionReader(d.spool.Reader(), d.at, d.size), d.size)
	raw := d.raw
	if w.err = cmp.Or(w.err, errRead); w.err == nil {
		raw.Text = text.String()
		root, w.err = w.coder.Tree(d.style, raw)
	}
	if w.err != nil {
		return &tree.Node{Name: d.root}
	}
	d.addHeader(root)
	return root
}

// headerOf returns the texts of the fields that a document's mapping reads with ../, by their ID.
// Consecutive documents share one slice, so it is not repeated for each entry of a statement.
func (w *worker) headerOf(m *metadata.Mapping, item *pipeline.Item) (texts []string) {
	if m == nil {
		return nil
	}
	for _, field := range m.Enclosing {
		texts = append(texts, w.coder.EnclosingText(m, field, item.Message, item.RawDocument.Position))
	}
	if !slices.Equal(texts, w.header) {
		w.header = texts
	}
	return w.header
}

// addHeader puts those fields into the document's tree, below nodes named "..". They are in its columns, so they count.
func (d *document) addHeader(root *tree.Node) {
	for id, text := range d.header {
		if text == "" {
			continue
		}
		n := root
		for name := range strings.SplitSeq(d.raw.Mapping.Enclosing[id].Path, "/") {
			n = ensureChild(n, name)
		}
		n.Text = text
	}
}

func ensureChild(parent *tree.Node, name string) *tree.Node {
	at := slices.IndexFunc(parent.Children, func(n *tree.Node) bool { return n.Name == name })
	if at < 0 {
		child := &tree.Node{Name: name, Line: parent.Line}
		if at = len(parent.Children); child.IsAttribute() {
			at = 0
		}
		parent.Children = slices.Insert(slices.Clip(parent.Children), at, child)
	}
	return parent.Children[at]
}

// addPacket puts the name and the namespace of an IDoc's root into its tree, as a node named "..".
func addPacket(root, packet *tree.Node) {
	n := ensureChild(root, "..")
	n.Text, n.Prefix, n.Namespace = packet.Name, packet.Prefix, packet.Namespace
}

package tune

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/definition"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Options say how to infer. The zero value is ready to use.
type Options struct {
	Registry *formatter.Registry // nil means the built-in steps
	// Progress is called with the size of each further part of the input that has been read.
	// The sizes add up to the size of the inputs.
	Progress func(bytes int64)

	// All maps all that a schema allows, and not only what the samples have and the schema requires.
	All bool
	// Root is the local name of the document element, for a schema that has several global elements and no samples.
	Root string
	// Documents are the paths of the elements that are documents, such as /Document/Stmt/Ntry, or Ntry for any depth. Without them,
	// each sample's root is its document, unless that is too large; the repeating elements that make up most of it are the documents then.
	Documents []string
	// Zone is the time zone of timestamps that have no offset: "UTC", an offset such as "+01:00", or an IANA name.
	// Where one is needed, the default is the zone of the mapping, or else the commonest offset in the samples, or else UTC.
	Zone string
	// OneDayOrder says that one system wrote the samples. Where they have day and month in both orders, the format reads only the commoner one.
	OneDayOrder bool

	// Evolving, if set, makes [Tune] change a mapping only as far as its key evolve allows, and for the Zone.
	// Neither Tune nor [Infer] then promises that the samples fit.
	Evolving *Evolving
	// Search makes [Tune] give `search` to the fields that people quote, as [Infer] does.
	Search bool
	// Standard makes [Tune] add what a mapping lacks of its standard, as [Infer] does: the key, identities, views, and what those read.
	Standard bool
	// ColumnTypes lets [Tune] fit formats to the tables that mappings go into. It is what a store's ColumnTypes returns.
	ColumnTypes map[string][]formatter.Type
	// Known makes [Infer] pass over the documents that these mappings match, and avoid their names. [Tune] leaves them their versions.
	Known []*metadata.Mapping
}

// start fills in the defaults, checks the options, and reads the schemas and definitions among the inputs.
func (o *Options) start(ctx context.Context, inputs record.Inputs) (*library, error) {
	o.Registry = cmp.Or(o.Registry, formatter.NewRegistry())
	if o.Progress == nil {
		o.Progress = func(int64) {}
	}
	if _, err := o.Registry.Compile(isoStep("timestamp", cmp.Or(o.Zone, utc)).String(), nil); err != nil {
		return nil, fmt.Errorf("%q is not a time zone; give UTC, an offset such as +01:00, or a name such as Europe/Berlin", o.Zone)
	}
	o.Documents = slices.Clone(o.Documents)
	for i, path := range o.Documents {
		if o.Documents[i] = localPath(path); !strings.HasPrefix(path, "/") {
			o.Documents[i] = "//" + o.Documents[i]
		}
		if !metadata.IsDocumentPath(o.Documents[i]) {
			return nil, fmt.Errorf("%q is not the path of an element; give one such as /Document/Stmt/Ntry, or Ntry for any depth", path)
		}
	}
	found, err := definition.Read(ctx, inputs) // in a pass of its own, because a flat sample cannot be read before its definition
	return &library{Library: found, sampled: map[string]bool{}}, err
}

// Inference is the result of [Infer].
type Inference struct {
	// Mappings has one mapping for each document type, ordered by name. Source
	// is the YAML to write, and File is the name with ".yaml".
	Mappings    []*metadata.Mapping
	Documents   map[string]int    // how many samples each mapping came from, by its name
	Definitions map[string]int    // and how many definitions or schemas
	Problems    []*record.Problem // input that was skipped
	Warnings    []*record.Problem // choices that the user should check, such as where samples contradict each other
	Untyped     []*record.Problem // fields whose samples look like amounts or dates, and why they are text
}

// Infer writes a mapping for each type of document in inputs, which it may go
// through more than once. An input is a sample or, as its content shows, an XML schema,
// a WSDL or a WE60 parser export. A schema's imports are read only from local files.
//
// The mappings pass [metadata.CheckSet]. Of their samples, and of the documents that are valid against their schema,
// they reject only those with a number that cannot be read. Wherever the formatters alone would not reproduce a sample, the mapping says irregular.
//
// The error is for input that cannot be read; bad input is in Problems.
func Infer(ctx context.Context, inputs record.Inputs, options Options) (*Inference, error) {
	return pipeline.Await(ctx, func() (*Inference, error) { return infer(ctx, inputs, options) }) // a large schema takes long
}

func infer(ctx context.Context, inputs record.Inputs, options Options) (*Inference, error) {
	library, err := options.start(ctx, inputs)
	if err != nil {
		return nil, err
	}
	for _, m := range options.Known {
		maps.DeleteFunc(library.IDocs, func(idocType string, _ *definition.IDoc) bool { return m.HasType(idocType) && len(m.When) == 0 })
	}
	s := &sampler{Options: options, formats: newFormats(options.Registry, nil), library: library, twins: twins{}, isTried: map[docType]bool{}}
	s.draftDefinitions()
	for _, path := range s.Documents {
		s.addType(path, "")
	}
	s.Progress(library.Size)
	return s.infer(ctx)
}

// infer starts again until the known types and twins have not changed for a whole
// pass, so that each document is observed as the mapping will load it.
func (s *sampler) infer(ctx context.Context) (*Inference, error) {
	known := len(s.twins)
	s.startPass()
	err := inParallel(ctx, func(submit func(int, task) error) error {
		s.submit = submit
		return series.Each(s.library.Samples, func(input record.Input) error { return s.read(ctx, input) })
	})
	if err != nil {
		return nil, err
	}
	if s.needsRestart {
		return s.infer(ctx)
	}
	s.attachSchemas()
	inference := &Inference{Documents: map[string]int{}, Definitions: map[string]int{}, Problems: slices.Concat(s.library.Problems, s.problems)}
	// The order does not depend on that of the inputs.
	observations := slices.SortedFunc(maps.Values(s.observations), func(a, b *observation) int {
		return cmp.Or(cmp.Compare(a.document, b.document), cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.idoc, b.idoc))
	})
	names := mappingNames(observations, s.Evolving.takenIn("", slice.Map(s.Known, func(m *metadata.Mapping) string { return m.Name })))
	for _, o := range observations {
		first := slice.Find(observations, func(other *observation) bool { return other.standard == o.standard })
		if first != o && o.standard != nil && o.idoc != "" {
			inference.Warnings = append(inference.Warnings, apart(o.file, o.idoc, names[first], otherLayout))
		}
		inference.add(names[o], o, s.Options)
	}
	if len(s.twins) > known {
		return s.infer(ctx)
	}
	slices.SortFunc(inference.Mappings, func(a, b *metadata.Mapping) int { return cmp.Compare(a.Name, b.Name) })
	return inference, nil
}

// add adds the mapping for an observation, or says why there can be none.
func (inference *Inference) add(name string, o *observation, options Options) {
	options.All = options.All || o.root.seen == 0
	d := draft(name, o, options)
	if len(d.problems) > 0 {
		inference.Problems = append(inference.Problems, d.problems...)
		return
	}
	definitions, kind := cmp.Or(o.definition, &definition.IDoc{}).Count, "definition"
	if o.declared != nil {
		definitions, kind = 1, "schema"
	}
	source := heading(definitions, kind, o.root.seen)
	if d.zone.isUsed {
		source += d.zone.comment() + "\n"
	}
	m, err := metadata.Parse(name+".yaml", []byte(source+d.spec.YAML()), metadata.Options{Registry: options.Registry})
	if err == nil {
		err = metadata.CheckSet(append(slices.Clip(options.Known), m))
	}
	if err != nil {
		inference.Problems = append(inference.Problems, o.problem(record.Unusable, "no mapping can be inferred for this type of document: "+err.Error()))
		return
	}
	inference.Mappings = append(inference.Mappings, m)
	warnings, untyped := d.report()
	inference.Warnings = append(inference.Warnings, warnings...)
	inference.Untyped = append(inference.Untyped, untyped...)
	inference.Documents[name] = o.root.seen
	inference.Definitions[name] = definitions
}

func heading(definitions int, kind string, samples int) string {
	var sources []string
	if definitions > 0 {
		sources = append(sources, phrase.Count(definitions, kind))
	}
	if samples > 0 {
		sources = append(sources, phrase.Count(samples, "sample"))
	}
	return "# Inferred from " + strings.Join(sources, " and ") + ". Edit it freely, and check it with idocdb reselect.\n"
}

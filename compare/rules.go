package compare

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"

	"go.yaml.in/yaml/v3"

	"example.com/idocdb/internal/fieldpath"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/xmlscan"
)

// Rules say which documents belong together, and what counts as a difference. A path is
// local names joined by "/", with @ before an attribute. It matches by its end, unless it starts with "/".
// A name may have conditions, as in E1EDK03[IDDAT=012]/DATUM.
type Rules struct {
	// PairBy are the fields that pair documents. Without them, folders are paired by their mapping's key, or else by the files' names.
	PairBy []string
	// Ignore are fields and segments that are left out.
	Ignore []string
	// Unordered are segments whose repeats may come in any order.
	Unordered []string
	// Match pairs the repeats of a segment, in any order, by fields below it. Each is written as PATH=FIELD or PATH=FIELD,FIELD.
	Match []string
	// Tolerance lets the numbers in a field differ by an amount. Each is written as PATH=AMOUNT.
	Tolerance []string
	// Typed compares what the columns would hold, so that a change of format alone is no difference.
	Typed bool
	// IgnoreNamespaces compares local names only.
	IgnoreNamespaces bool
	// IgnoreEmpty counts an empty element or attribute as absent.
	IgnoreEmpty bool
}

const exampleRules = `{pair_by: [BELNR], ignore: [CRETIM, "@id", "E1EDK03[IDDAT=012]/DATUM"], unordered: [E1EDKA1], match: {E1EDP01: POSEX}, tolerance: {NETWR: 0.01}, typed: true}`

// ParseRules reads rules in YAML, with the keys pair_by, ignore, unordered, match, tolerance, typed, ignore_namespaces and ignore_empty. Any other key is an error.
func ParseRules(file string, source []byte) (Rules, error) {
	var read struct {
		PairBy    texts `yaml:"pair_by"`
		Ignore    texts `yaml:"ignore"`
		Unordered texts `yaml:"unordered"`
		Match     texts `yaml:"match"`
		Tolerance texts `yaml:"tolerance"`

		Typed            bool `yaml:"typed"`
		IgnoreEmpty      bool `yaml:"ignore_empty"`
		IgnoreNamespaces bool `yaml:"ignore_namespaces"`
	}
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	decoder.KnownFields(true)
	if err := decoder.Decode(&read); err != nil && !errors.Is(err, io.EOF) {
		return Rules{}, rulesError(file, err)
	}
	var err error
	check := func(kind ruleKind, all texts) (written []string) {
		for _, text := range all {
			if _, bad := parseRule(kind, text.Value); bad != nil {
				err = errors.Join(err, fmt.Errorf("%s:%d: %w", file, text.Line, bad))
			}
			written = append(written, text.Value)
		}
		return written
	}
	rules := Rules{check(pairBy, read.PairBy), check(ignore, read.Ignore), check(unordered, read.Unordered), check(match, read.Match),
		check(tolerance, read.Tolerance), read.Typed, read.IgnoreNamespaces, read.IgnoreEmpty}
	return rules, err
}

var (
	firstProblem = regexp.MustCompile(`line (\d+): (.*)`)
	unknownField = regexp.MustCompile(`^field (.*) not found in type`)
)

// rulesError replaces the messages of the library that name Go types.
func rulesError(file string, err error) error {
	line, cause := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if problem := firstProblem.FindStringSubmatch(cause); problem != nil {
		line, _ = strconv.Atoi(problem[1])
		if cause = problem[2]; strings.HasPrefix(cause, "did not find expected") {
			line++ // for these, the library counts from 0
		}
	}
	if field := unknownField.FindStringSubmatch(cause); field != nil {
		cause = fmt.Sprintf("unknown field %q", field[1])
	} else if strings.HasPrefix(cause, "cannot unmarshal") {
		cause = "this value has the wrong form"
	}
	return fmt.Errorf("%s:%d: %s; rules look like %s", file, line, cause, exampleRules)
}

// texts is a list, one text, or a map whose entries count as KEY=VALUE, or as KEY=VALUE,VALUE.
type texts []yaml.Node

func (t *texts) UnmarshalYAML(n *yaml.Node) error {
	for i, item := range n.Content {
		switch item = cmp.Or(item.Alias, item); {
		case n.Kind == yaml.MappingNode && i%2 == 1 && item.Kind != yaml.MappingNode:
			var values texts
			if err := values.UnmarshalYAML(item); err != nil {
				return err
			}
			(*t)[i/2].Value += "=" + strings.Join(slice.Map(values, func(value yaml.Node) string { return value.Value }), ",")
		case item.Kind != yaml.ScalarNode:
			return item.Decode(new(string)) // which words the error
		default:
			*t = append(*t, *item)
		}
	}
	if n.Kind == yaml.ScalarNode {
		*t = texts{*n}
	}
	return nil
}

type ruleKind string

const (
	pairBy    ruleKind = "pair-by"
	ignore    ruleKind = "ignore"
	unordered ruleKind = "unordered"
	match     ruleKind = "match"
	tolerance ruleKind = "tolerance"
)

// A rule is one path of the Rules.
type rule struct {
	kind    ruleKind
	written string
	path    fieldpath.Path
	fields  []fieldpath.Path // of a match
	amount  *big.Rat         // of a tolerance
	part    int              // of a key
	isUsed  atomic.Bool
}

func (r Rules) compile() (rules []*rule, err error) {
	add := func(kind ruleKind, all []string) {
		for i, written := range all {
			added, bad := parseRule(kind, written)
			added.part, rules, err = i, append(rules, added), errors.Join(err, bad)
		}
	}
	add(pairBy, r.PairBy)
	add(ignore, r.Ignore)
	add(unordered, r.Unordered)
	add(match, r.Match)
	add(tolerance, r.Tolerance)
	return rules, err
}

func parseRule(kind ruleKind, written string) (r *rule, err error) {
	r = &rule{kind: kind, written: written}
	path, value := strings.TrimPrefix(written, "//"), "" // as in XPath, that start means anywhere
	form := "names joined by /, such as EDI_DC40/DOCNUM, Amount/@currency or E1EDK03[IDDAT=012]/DATUM"
	var errValue, errPath error
	switch kind {
	case match:
		path, value, err = fieldpath.CutAssignment(path)
		r.fields, errValue = fieldpath.ParseList(value)
		form = "it as PATH=FIELD or PATH=FIELD,FIELD, such as E1EDP01=POSEX"
	case tolerance:
		path, value, err = fieldpath.CutAssignment(path)
		if r.amount, form = numberOf(value), "it as PATH=AMOUNT, such as NETWR=0.01"; r.amount == nil || r.amount.Sign() < 0 {
			return r, fmt.Errorf("%s %q: the amount must be a number that is not negative, with a point; write %s", kind, written, form)
		}
	}
	r.path, errPath = fieldpath.ParseSimple(path)
	for _, p := range append(r.fields, r.path) {
		dropPrefixes(p)
	}
	if err = cmp.Or(err, errValue, errPath); err != nil {
		err = fmt.Errorf("%s %q: this is not a path for a rule: %w; write %s", kind, written, err, form)
	}
	return r, err
}

// dropPrefixes makes a rule hold for a name in any namespace.
func dropPrefixes(path fieldpath.Path) {
	for i, step := range path.Steps {
		name, isAttribute := strings.CutPrefix(step.Name, "@")
		if _, path.Steps[i].Name = xmlscan.SplitName(name); isAttribute {
			path.Steps[i].Name = "@" + path.Steps[i].Name
		}
		for _, c := range step.Conditions {
			dropPrefixes(c.Subject.Path)
		}
	}
}

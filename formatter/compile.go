package formatter

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/internal/phrase"
)

// Every name expands to at least one step, so these two limits bound the work
// of compiling, even where each name doubles the one before.
const (
	maxTextSteps = 32
	maxNesting   = 32
)

// Compile turns a format into a Chain. The empty format is "text".
//
// named holds a mapping's own formatters. They may use each other, and they
// hide the predefined names. Errors are of type [*Error].
func (r *Registry) Compile(format string, named map[string]string) (*Chain, error) {
	c := compiler{registry: r, named: named, chain: &Chain{}}
	if err := c.addFormat(format); err != nil {
		return nil, err
	}
	if c.chain.typed == nil {
		if err := c.addStep(textStep(), Call{}); err != nil {
			return nil, err
		}
	}
	return c.chain, nil
}

// A compiler appends steps to a chain.
type compiler struct {
	registry  *Registry
	named     map[string]string
	expanding []string // the names being expanded, outermost first
	chain     *Chain
}

func (c *compiler) addFormat(format string) error {
	calls, err := ParseCalls(format)
	if err != nil {
		return err
	}
	for i, use := range calls {
		if _, known := c.registry.step(use.Name); !known && c.registry.standIns {
			c.chain.addStandIn(use.Name, i == len(calls)-1)
		} else if err := c.addCall(use); err != nil {
			return err
		}
	}
	return nil
}

func (c *compiler) addCall(use Call) error {
	step, isStep := c.registry.step(use.Name)
	format, isNamed := c.named[use.Name]
	if !isNamed {
		format, isNamed = c.registry.predefined[use.Name]
	}
	switch {
	case isStep && isNamed:
		return errorAt(use.offset, "the formatter %s has the name of a step; rename it", use.Name)
	case isStep:
		return c.addStep(step, use)
	case isNamed:
		return c.expand(format, use)
	}
	return c.unknown(use)
}

func (c *compiler) expand(format string, use Call) error {
	switch {
	case len(use.Arguments) > 0:
		return errorAt(use.offset, "%s takes no arguments; it stands for %s", use.Name, format)
	case trimBlanks(format) == "":
		return errorAt(use.offset, "the formatter %s is empty; give it a step, such as text", use.Name)
	case slices.Contains(c.expanding, use.Name):
		return errorAt(use.offset, "%s refers to itself", use.Name)
	case len(c.expanding) == maxNesting:
		return errorAt(use.offset, "names are nested more than %d deep", maxNesting)
	}
	inner := *c
	inner.expanding = append(slices.Clip(c.expanding), use.Name)
	if err := inner.addFormat(format); err != nil {
		return errorAt(use.offset, "in %s: %v", use.Name, err)
	}
	return nil
}

func (c *compiler) addStep(step Step, use Call) error {
	chain := c.chain
	switch {
	case chain.typed != nil:
		return errorAt(use.offset, "%s follows a typed step; put text steps first, then at most one typed step", step.Name)
	case step.Text != nil && len(chain.cutters) == maxTextSteps:
		return errorAt(use.offset, "a format may have at most %d text steps", maxTextSteps)
	}
	args, err := bind(step, use)
	if err != nil {
		return err
	}
	if err := chain.add(step, args); err != nil {
		if placed, ok := errors.AsType[*Error](err); ok {
			return placed
		}
		return errorAt(use.offset, "%s: %v", step.Name, err)
	}
	return nil
}

func (c *compiler) unknown(use Call) error {
	var steps []string
	for _, step := range c.registry.steps {
		steps = append(steps, step.Name)
	}
	known := slices.Concat(slices.Sorted(maps.Keys(c.named)), steps, slices.Sorted(maps.Keys(c.registry.predefined)))
	if guess := phrase.Nearest(use.Name, known); guess != "" {
		return errorAt(use.offset, "unknown step %s; did you mean %s?", use.Name, guess)
	}
	return errorAt(use.offset, "unknown step %s; define it under formatters, or use one of %s", use.Name, strings.Join(steps, ", "))
}

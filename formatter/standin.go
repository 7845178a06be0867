package formatter

// WithStandIns returns a registry that also compiles canonical formats with steps that it lacks, as in
// a mapping that another program has stored. [Chain.MissingStep] names such a step.
//
// A missing text step cuts nothing. A missing typed step has the type "unknown", and leaves text as it is.
func (r *Registry) WithStandIns() *Registry {
	lenient := *r
	lenient.standIns = true
	return &lenient
}

// MissingStep returns the last step that is only a stand-in, or "". IsTyped says that the chain cannot write its values either.
func (c *Chain) MissingStep() (name string, isTyped bool) {
	_, isTyped = c.typed.(standIn)
	return c.missing, isTyped
}

// addStandIn relies on a canonical format, which ends in its typed steps.
func (c *compiler) addStandIn(name string, isTyped bool) error {
	if c.chain.missing = name; isTyped {
		return c.typed.add(standIn{}, name)
	}
	c.chain.cutters, c.chain.canonical = append(c.chain.cutters, standIn{}), append(c.chain.canonical, name)
	return nil
}

const unknownType Type = "unknown"

type standIn struct{ verbatim }

func (standIn) Type() Type            { return unknownType }
func (standIn) Cut(text string) Value { return Of(text) }

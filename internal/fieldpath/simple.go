package fieldpath

import "strings"

// ParseSimple is [Parse] for a path that only leads down, and whose conditions [Condition.Holds] can answer.
func ParseSimple(text string) (Path, error) {
	p := &parser{rest: text, isSimple: true}
	path := p.path()
	return path, p.end()
}

// CutAssignment splits PATH=VALUE at the "=" that follows a simple path. The value is not changed.
func CutAssignment(text string) (path, value string, err error) {
	p := &parser{rest: text, isSimple: true}
	p.path()
	path = strings.TrimSpace(strings.TrimSuffix(text, p.rest))
	p.require(p.accept("="), `"=" after the path`)
	return path, p.rest, p.err
}

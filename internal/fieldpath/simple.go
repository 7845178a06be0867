package fieldpath

import (
	"errors"
	"strings"
)

// ParseSimple is [Parse] for a path that only leads down, and whose conditions [Condition.Holds] can answer.
func ParseSimple(text string) (Path, error) {
	path, err := Parse(text)
	if err == nil && !path.isSimple() {
		err = errors.New(`here a path cannot go up with "..", and a condition can only compare a field below its step with values`)
	}
	return path, err
}

func (p Path) isSimple() bool {
	for _, step := range p.Steps {
		if step.Name == ".." {
			return false
		}
		for _, c := range step.Conditions {
			if c.Values == nil || c.Subject.Path.FromRoot || !c.Subject.Path.isSimple() {
				return false
			}
		}
	}
	return true
}

// CutAssignment splits PATH=VALUE at the "=" that follows a simple path. The value is not changed.
func CutAssignment(text string) (path, value string, err error) {
	p := &parser{rest: text}
	if p.path(); p.err != nil {
		return "", "", p.err
	}
	path = strings.TrimSpace(strings.TrimSuffix(text, p.rest))
	value, found := strings.CutPrefix(strings.TrimLeft(p.rest, " "), "=")
	if _, err = ParseSimple(path); err == nil && !found {
		err = errors.New(`expected "=" after the path`)
	}
	return path, value, err
}

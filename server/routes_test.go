package server

import "slices"

// MaxAdmitted is how many messages may be in progress.
const MaxAdmitted = maxAdmitted

// ProgramPatterns returns the routes that are for programs: all but the workbench's.
func (s *Server) ProgramPatterns() (patterns []string) {
	pages := s.workbenchRoutes()
	for _, r := range s.routes() {
		if !slices.ContainsFunc(pages, func(page route) bool { return page.pattern == r.pattern }) {
			patterns = append(patterns, r.pattern)
		}
	}
	return patterns
}

package server

import (
	"context"
	"slices"
	"strings"

	"example.com/idocdb/evolve"
	"example.com/idocdb/inbound"
	"example.com/idocdb/record"
)

// newEvolver returns one that logs and counts each change.
func (s *Server) newEvolver(options evolve.Options) *evolve.Evolver {
	done := options.Done
	options.Done = func(step *evolve.Step) error {
		if step.Plan.Applied {
			s.metrics.evolutions.WithLabelValues("applied").Inc()
			s.config.Log.Info("evolved", "mapping", step.Mapping.Name, "steps", strings.Join(step.Plan.Steps, ". "))
		}
		for _, o := range step.Plan.Obstacles {
			s.metrics.evolutions.WithLabelValues("refused").Inc()
			if o.Count > 0 { // it quotes a value
				o.Cause = "a stored value would change or be lost"
			}
			s.config.Log.Warn("a change was refused", "mapping", step.Mapping.Name, "cause", o.Cause, "path", o.Path, "documents", o.Documents)
		}
		if done == nil {
			return nil
		}
		return done(step)
	}
	return evolve.New(s.store, options)
}

// load loads the messages of a request or a file, and evolves if the server does.
func (s *Server) load(ctx context.Context, inputs record.Inputs) (inbound.Receipt, error) {
	if s.evolver == nil {
		return s.intake.Receive(ctx, inputs, nil)
	}
	receipt, result, err := s.evolver.Receive(ctx, s.intake, inputs)
	for _, p := range slices.Concat(result.Problems, result.Warnings) {
		cause := p.Cause
		if p.Reason == record.Invalid && p.Value != "" {
			cause = "check the format of this field; `idocdb tune` says why"
		}
		s.config.Log.WarnContext(ctx, cause, "name", p.File, "path", p.Path)
	}
	if result.Replayed > 0 {
		s.config.Log.InfoContext(ctx, "earlier rejects were stored", "stored", result.Replayed)
	}
	return receipt, err
}

package workbench_test

import (
	"net/http"
	"net/url"
	"testing"

	"example.com/idocdb/formatter"
	"example.com/idocdb/inbound"
	"example.com/idocdb/metadata"
	"example.com/idocdb/server"
	"example.com/idocdb/store"
)

func TestAMissingStepStopsOnlyItsOwnType(t *testing.T) {
	t.Parallel()
	const day, lacking = "<day>20260131</day>", "the mapping day uses the step our_day, which this program lacks"
	w, registry := startSite(t, server.Config{}), formatter.NewRegistry()
	w.apply(slipMapping)
	w.check(registry.Register(formatter.Step{Name: "our_day", Typed: func(formatter.Args) (formatter.Formatter, error) {
		return registry.Compile("date", nil)
	}}))
	custom, err := store.Open(t.Context(), w.db, store.Options{Registry: registry})
	w.check(err)
	defer custom.Close()
	m, err := metadata.Parse("day.yaml", []byte("{name: day, document: /day, format: our_day}"), metadata.Options{Registry: registry})
	w.check(err)
	w.check(custom.Register(t.Context(), m))
	_, err = inbound.Ingest(t.Context(), custom, inbound.Bytes("day.xml", []byte(day)), inbound.Options{})
	w.check(err)
	w.load("<day>20260201</day>")

	for path, phrase := range map[string]string{"/overview": "day", "/types/day": "day.document", "/documents/1": lacking, "/rejects": lacking} {
		w.get(path).says(http.StatusOK, phrase)
	}
	w.get("/documents/1").lacks("as it arrived") // nothing has checked that
	w.run(url.Values{"action": {"choose"}, "stored": {"day"}}).says(http.StatusOK, lacking, "this program lacks its step our_day")

	both := tuneForm("accept-all", slipMapping)
	both.Add("name", "day")
	both.Add("pristine", "")
	both.Add("base", "")
	both.Add("mapping", m.Canonical())
	w.run(both, slip(1, "20260131", "a"), day).says(http.StatusOK, "Made 2 changes", lacking).lacks("has a mistake")
}

package server_test

import (
	"fmt"
	"maps"
	"mime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"example.com/idocdb/outbound"
	"example.com/idocdb/server"
	"example.com/idocdb/store"
)

// description is the OpenAPI file as the service gives it.
type description struct {
	t    *testing.T
	root map[string]any
	seen map[string]bool // for each described property, whether an answer had it
}

func (s *running) description() description {
	d := description{t: s.t, seen: map[string]bool{}}
	s.check(yaml.Unmarshal([]byte(s.get("/api/openapi.yaml").is(200).body), &d.root))
	return d
}

// at follows keys and references from a node. It returns nil if there is no such place.
func (d description) at(node any, keys ...string) map[string]any {
	object, _ := node.(map[string]any)
	if ref, ok := object["$ref"].(string); ok {
		if object = d.at(d.root, strings.Split(ref, "/")[1:]...); object == nil {
			d.t.Errorf("%s leads nowhere", ref)
		}
	}
	if len(keys) == 0 {
		return object
	}
	return d.at(object[keys[0]], keys[1:]...)
}

// properties returns a schema's own and those that it includes.
func (d description) properties(schema map[string]any) map[string]any {
	all := map[string]any{}
	maps.Copy(all, d.at(schema, "properties"))
	included, _ := schema["allOf"].([]any)
	for _, other := range included {
		maps.Copy(all, d.properties(d.at(other)))
	}
	return all
}

func jsonType(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case string:
		return "string"
	case float64:
		if value == float64(int64(value)) {
			return "integer"
		}
		return "number"
	case []any:
		return "array"
	}
	return "object"
}

// check is stricter than JSON Schema: a property must be described.
func (d description) check(place string, schema map[string]any, value any) {
	if schema == nil {
		d.t.Errorf("%s is not described", place)
		return
	}
	if allowed, ok := schema["enum"].([]any); ok && !slices.Contains(allowed, value) {
		d.t.Errorf("%s is %v, not one of %v", place, value, allowed)
	}
	if want := schema["type"]; want != nil && !strings.Contains(fmt.Sprint(want), jsonType(value)) {
		d.t.Errorf("%s is %s, not %v", place, jsonType(value), want)
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			d.check(place+"[]", d.at(schema, "items"), item)
		}
	case map[string]any:
		properties := d.properties(schema)
		for name := range properties {
			_, present := value[name]
			key := fmt.Sprintf("%s among %v", name, slices.Sorted(maps.Keys(properties)))
			d.seen[key] = d.seen[key] || present
		}
		for name, member := range value {
			described := d.at(properties, name)
			if described == nil {
				described = d.at(schema, "additionalProperties")
			}
			d.check(place+"."+name, described, member)
		}
	}
}

func TestOpenAPIHasTheRoutes(t *testing.T) {
	s := runService(t, server.Config{})
	d := s.description()
	var described []string
	for path := range d.at(d.root, "paths") {
		for method := range d.at(d.root, "paths", path) {
			described = append(described, strings.ToUpper(method)+" "+path)
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(s.server.ProgramPatterns())), slices.Sorted(slices.Values(described))); diff != "" {
		t.Errorf("-served +described:\n%s", diff)
	}
}

func TestOpenAPIHasTheAnswers(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it runs many statements")
	}
	s := runService(t, server.Config{MaxBody: 4096})
	d := s.description()
	holds := func(method, path string, r reply) {
		place := fmt.Sprintf("%s %s %d", method, path, r.status)
		response := d.at(d.root, "paths", path, strings.ToLower(method), "responses", fmt.Sprint(r.status))
		mediaType, _, _ := mime.ParseMediaType(r.header.Get("Content-Type"))
		if response == nil || response["content"] != nil && d.at(response, "content", mediaType) == nil {
			t.Errorf("%s as %s is not described", place, mediaType)
		} else if mediaType == "application/json" {
			var value any
			r.decode(&value)
			d.check(place, d.at(response, "content", mediaType, "schema"), value)
		}
	}
	everyRoute := func() {
		for _, pattern := range s.server.ProgramPatterns() {
			method, path, _ := strings.Cut(pattern, " ")
			for id, query := range map[string]string{"1": "", "2": "?limit=1", "99": "", "x": "?limit=x"} {
				if path != "/inbound" {
					holds(method, path, s.request(method, strings.ReplaceAll(path, "{id}", id)+query, nil))
				}
			}
		}
	}
	everyRoute() // empty lists must not be null
	for _, message := range []string{
		memos(strings.Replace(memo(2, "b"), "<DAY>", "<MORE>x</MORE><DAY>", 1), memo(3, "c")),
		memos(memo(3, "c"), undatedMemo(4), memo(3, "other")), "<broken", strings.Repeat(" ", 5000),
	} {
		holds("POST", "/inbound", s.post(message))
	}
	holds("POST", "/inbound", s.post("", "Content-Encoding", "br"))
	folder, err := outbound.ToFolder(t.TempDir())
	s.check(err)
	_, err = outbound.Dispatch(t.Context(), s.store, store.Selection{}, folder, outbound.DispatchOptions{})
	s.check(err)
	everyRoute()
	s.apply(strings.Replace(memoMapping, "format: date,", "format: date, invalid: keep,", 1))
	holds("POST", "/api/rejects/replay", s.request("POST", "/api/rejects/replay", nil).is(200, `"unmapped":0,"unmapped_fields":[],"kept_invalid":[{`))
	holds("POST", "/inbound", s.post(memos(undatedMemo(6))).is(200, `"unmapped":0,"unmapped_fields":[],"kept_invalid":[{`))
	holds("GET", "/api/find", s.get("/api/find?value=3"))
	holds("GET", "/api/documents", s.get("/api/documents?field.DOCNUM=3"))
	_, err = s.store.Prune(t.Context(), time.Now(), nil)
	s.check(err)
	holds("GET", "/api/changes", s.get("/api/changes?after=1").is(410))
	holds("GET", "/api/changes", s.get("/api/changes").is(200))
	s.closeDatabase()
	holds("POST", "/inbound", s.post(memos(memo(5, "away"))).is(503))
	holds("GET", "/readyz", s.get("/readyz").is(503))
	for property, seen := range d.seen {
		if needsHalfALoad := strings.Contains(property, " error ") && strings.HasPrefix(property, "kept_invalid "); !seen && !needsHalfALoad {
			t.Errorf("no answer had %s", property)
		}
	}
}

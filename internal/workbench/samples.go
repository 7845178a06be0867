package workbench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/definition"
	"example.com/idocdb/internal/memory"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/storage"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/metadata"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

const (
	maxSampleBytes = 32 << 20 // of one run

	// Overview counts and Tune runs on the same latest documents, so that a field leads to its finding.
	latestDocuments = 200
	latestBytes     = 8 << 20
	sampledCauses   = 20
	rejectsPerCause = 5
)

func (s *site) sampleLimit() int64 { return min(maxSampleBytes, s.config.MaxBody) }

// samples are messages in memory. They last as long as their request.
type samples []record.Input

func (all samples) inputs(yield func(record.Input, error) bool) {
	for _, input := range all {
		if !yield(input, nil) {
			return
		}
	}
}

// messagesIn returns the messages in uploaded files, which may be archives. All of them count towards the limit.
func (s *site) messagesIn(ctx context.Context, files samples) (messages samples, _ error) {
	var size int64
	for _, file := range files {
		file.Body = pipeline.InterruptibleBody(file.Body, ctx.Err)
		for message, err := range inbound.Messages(file) {
			if size += message.Size; err == nil && size > s.sampleLimit() {
				err = &web.Error{Status: http.StatusRequestEntityTooLarge, Message: s.tooManySamples()}
			}
			if err == nil {
				err = memory.Reserve(ctx, size)
			}
			if err == nil {
				message, err = inMemory(message)
			}
			if err != nil {
				return nil, err
			}
			messages = append(messages, message)
		}
	}
	return messages, nil
}

func inMemory(input record.Input) (record.Input, error) {
	content := make([]byte, input.Size)
	_, err := io.ReadFull(io.NewSectionReader(input.Body, 0, input.Size), content)
	input.Body = bytes.NewReader(content)
	return input, err
}

// reserve waits for the memory to hold all the samples, with what a run learns from them.
func (all samples) reserve(ctx context.Context) error {
	var size int64
	for _, input := range all {
		size += input.Size
	}
	return memory.Reserve(ctx, size)
}

// separate tells the schemas and IDoc definitions from the rest.
func (all samples) separate() (documents, definitions samples, _ error) {
	for _, input := range all {
		switch isDefinition, err := definition.Is(input); {
		case err != nil:
			return nil, nil, err
		case isDefinition:
			definitions = append(definitions, input)
		default:
			documents = append(documents, input)
		}
	}
	return documents, definitions, nil
}

// matchedBy returns the mappings that match a document, and the samples that have something that no mapping matches.
func (all samples) matchedBy(mappings []*metadata.Mapping) (matching []*metadata.Mapping, unmatched samples, _ error) {
	set := codec.NewSet(mappings)
	for input, err := range all.inputs {
		if err != nil {
			return nil, nil, err
		}
		message, err := set.Open(input)
		if err != nil {
			return nil, nil, err
		}
		whole := message.Problem == nil
		for raw, err := range message.RawDocuments() {
			switch {
			case err != nil:
				return nil, nil, err
			case raw.Mapping == nil:
				whole = false
			case !slices.Contains(matching, raw.Mapping):
				matching = append(matching, raw.Mapping)
			}
		}
		if !whole {
			unmatched = append(unmatched, input)
		}
	}
	return matching, unmatched, nil
}

// upload is the Tune page's form.
type upload struct {
	url.Values
	samples  samples
	mappings []*draft // dropped as files
	packed   []*draft // found in archives, which come again with each action
}

// readUpload reads the form by hand, because ParseMultipartForm may leave files on the disk.
func (s *site) readUpload(r *http.Request) (*upload, error) {
	r.Body = http.MaxBytesReader(nil, r.Body, s.sampleLimit())
	u := &upload{Values: url.Values{}}
	err := u.read(r)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, &web.Error{Status: http.StatusRequestEntityTooLarge, Message: s.tooManySamples()}
	} else if err != nil {
		return nil, web.BadRequest("the form is incomplete; try again")
	}
	messages, err := s.messagesIn(r.Context(), u.samples)
	if err != nil {
		return nil, err
	}
	return u, u.sortOut(messages)
}

// sortOut tells the mappings in archives from the samples, by their names, as the page does for other files.
func (u *upload) sortOut(messages samples) error {
	u.samples = nil
	for _, message := range messages {
		if extension := strings.ToLower(path.Ext(message.Name)); extension != ".yaml" && extension != ".yml" {
			u.samples = append(u.samples, message)
			continue
		}
		source, err := io.ReadAll(io.NewSectionReader(message.Body, 0, message.Size))
		if err != nil {
			return err
		}
		u.packed = append(u.packed, droppedDraft(message.Name, source))
	}
	return nil
}

func (s *site) tooManySamples() string {
	return fmt.Sprintf("a run takes up to %.3g MiB of samples and mappings; remove some, or use idocdb tune", float64(s.sampleLimit())/(1<<20))
}

func (u *upload) read(r *http.Request) error {
	parts, err := r.MultipartReader()
	if err != nil {
		return err
	}
	for {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // wrapped, it is an incomplete form
			return nil
		} else if err != nil {
			return err
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return err
		}
		switch part.FormName() {
		case "sample":
			u.samples = append(u.samples, record.Input{Name: part.FileName(), Body: bytes.NewReader(content), Size: int64(len(content))})
		case "dropped":
			u.mappings = append(u.mappings, droppedDraft(part.FileName(), content))
		default: // a form sends each line end as CRLF
			u.Add(part.FormName(), strings.ReplaceAll(string(content), "\r\n", "\n"))
		}
	}
}

// latest selects a type's latest documents, those that fit the bounds or else one, and reserves the memory to read them.
func (s *site) latest(ctx context.Context, mapping string) (store.Selection, error) {
	page, err := s.store.Search(ctx, store.Search{Type: mapping, Limit: latestDocuments})
	if err != nil {
		return store.Selection{}, err
	}
	selection, size := store.Selection{Type: mapping, IDs: []int64{}}, 0
	for _, d := range page.Documents {
		if size+d.Size <= latestBytes {
			selection.IDs, size = append(selection.IDs, d.ID), size+d.Size
		}
	}
	if len(selection.IDs) == 0 && len(page.Documents) > 0 {
		selection.IDs = append(selection.IDs, page.Documents[0].ID)
	}
	return selection, storage.Of(s.store).ReserveDocuments(ctx, storage.Selection(selection))
}

// storedSamples says what the database gave as samples.
type storedSamples struct {
	Type               string // empty for rejects that have none
	Documents, Rejects int
	LeftOut            int // messages, for their size
}

// readStored returns the samples that a form asks the database for, if any: a type's latest
// documents and its first rejects of each cause, or else the first rejects of a group without a type.
func (s *site) readStored(ctx context.Context, form url.Values) (all samples, _ *storedSamples, err error) {
	mapping, perCause := form.Get("stored"), rejectsPerCause
	documents := store.Selection{IDs: []int64{}}
	var groups []storage.RejectGroup
	switch {
	case mapping != "":
		if documents, err = s.latest(ctx, mapping); err == nil {
			groups, err = storage.Of(s.store).RejectGroups(ctx, mapping, 0, sampledCauses)
		}
	case form.Get("rejects") != "":
		values, _ := url.ParseQuery(form.Get("rejects")) // as in a request, a malformed pair is left out
		query := web.Params{Lookup: values.Get}
		groups, perCause = []storage.RejectGroup{{Cause: causeOf(&query)}}, latestDocuments
		err = query.Err
	default:
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	rejects := store.RejectFilter{IDs: []int64{}}
	for _, group := range groups {
		filter := groupFilter(group.Cause)
		filter.Limit = perCause
		first, err := s.store.Rejects(ctx, filter)
		if err != nil {
			return nil, nil, err
		}
		for _, reject := range first {
			rejects.IDs = append(rejects.IDs, reject.ID)
		}
	}
	if err := storage.Of(s.store).ReserveRejects(ctx, storage.RejectFilter(rejects)); err != nil {
		return nil, nil, err
	}
	stored, room := &storedSamples{Type: mapping, Documents: len(documents.IDs), Rejects: len(rejects.IDs)}, int64(maxSampleBytes)
	for _, inputs := range []record.Inputs{outbound.Inputs(ctx, s.store, documents), inbound.Rejected(ctx, s.store, rejects)} {
		for input, err := range inputs {
			if err != nil {
				return nil, nil, err
			}
			if input.Size > room {
				stored.LeftOut++
				continue
			}
			if input, err = inMemory(input); err != nil {
				return nil, nil, err
			}
			all, room = append(all, input), room-input.Size
		}
	}
	return all, stored, nil
}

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
	"strings"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/memory"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/record"
)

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
	return u, u.separateMappings(messages)
}

// separateMappings takes the mappings that came in archives out of the samples. Like the page, it knows them by their names.
func (u *upload) separateMappings(messages samples) error {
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
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means an incomplete form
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

func (s *site) sampleLimit() int64 { return min(maxSampleBytes, s.config.MaxBody) }

package workbench

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"path"
	"strings"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/definition"
	"example.com/idocdb/internal/memory"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/record"
)

// upload is the Tune page's form.
type upload struct {
	form                   url.Values
	Documents, Definitions samples
	size                   int64 // of all that was read into memory, which also stands for what a run learns from it

	dropped []*draft // mappings that came as files
	packed  []*draft // found in archives, which come again with each action
}

// readUpload sorts the messages in the uploaded files, which may be archives. All of them count towards the limit.
func (b *bench) readUpload() {
	for _, file := range b.readForm() {
		for message, err := range inbound.Messages(b.Ctx, file) {
			if err == nil && b.size+message.Size > b.sampleLimit() {
				err = b.tooManySamples()
			}
			if !b.OK(err) || !b.OK(memory.Reserve(b.Ctx, b.size+message.Size)) {
				return
			}
			b.add(message)
		}
	}
}

func (r *request) tooManySamples() error {
	return &web.Error{Status: http.StatusRequestEntityTooLarge, Message: fmt.Sprintf(
		"a run takes up to %.3g MiB of samples and mappings; remove some, or use idocdb tune", float64(r.sampleLimit())/(1<<20))}
}

// readForm reads the form by hand, because ParseMultipartForm may leave files on the disk.
func (b *bench) readForm() (files samples) {
	b.Body = http.MaxBytesReader(nil, b.Body, b.sampleLimit())
	parts, err := b.MultipartReader()
	for err == nil {
		var part *multipart.Part
		if part, err = parts.NextPart(); err == io.EOF { //nolint:errorlint // a wrapped EOF means an incomplete form
			return files
		} else if err != nil {
			break
		}
		var content []byte
		switch content, err = io.ReadAll(part); part.FormName() {
		case "sample":
			files = append(files, record.Input{Name: part.FileName(), Body: bytes.NewReader(content), Size: int64(len(content))})
		case "dropped":
			b.dropped = append(b.dropped, droppedDraft(part.FileName(), content))
		default: // a form sends each line end as CRLF
			b.form.Add(part.FormName(), strings.ReplaceAll(string(content), "\r\n", "\n"))
		}
	}
	if errors.As(err, new(*http.MaxBytesError)) {
		b.Check(b.tooManySamples())
	} else {
		b.Check(web.BadRequest("the form is incomplete; try again"))
	}
	return nil
}

// add keeps a message in memory. Like the page, it knows a mapping by its name.
func (b *bench) add(message record.Input) {
	content := b.readIntoMemory(&message)
	isDefinition, err := definition.Is(message)
	b.Check(err)
	switch extension := strings.ToLower(path.Ext(message.Name)); {
	case extension == ".yaml", extension == ".yml":
		b.packed = append(b.packed, droppedDraft(message.Name, content))
	case isDefinition:
		b.Definitions = append(b.Definitions, message)
	default:
		b.Documents = append(b.Documents, message)
	}
}

func (r *request) sampleLimit() int64 { return min(maxSampleBytes, r.config.MaxBody) }

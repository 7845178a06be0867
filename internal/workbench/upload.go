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
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/record"
)

// upload is the Tune page's form.
type upload struct {
	form                   url.Values
	Documents, Definitions samples

	dropped []*draft // mappings that came as files
	packed  []*draft // found in archives, which come again with each action
}

// readUpload sorts the messages in the uploaded files, which may be archives. All of them count towards the limit.
func (b *bench) readUpload() {
	files, err := b.readForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		b.Check(b.tooManySamples())
	} else if err != nil {
		b.Check(web.BadRequest("the form is incomplete; try again"))
	}
	var size int64
	for _, file := range files {
		file.Body = pipeline.InterruptibleBody{Body: file.Body, Interrupted: b.Ctx.Err}
		for message, err := range inbound.Messages(file) {
			if size += message.Size; err == nil && size > b.sampleLimit() {
				err = b.tooManySamples()
			}
			if !b.OK(err) || !b.OK(memory.Reserve(b.Ctx, size)) {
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
func (b *bench) readForm() (files samples, _ error) {
	b.Body = http.MaxBytesReader(nil, b.Body, b.sampleLimit())
	parts, err := b.MultipartReader()
	for err == nil {
		var part *multipart.Part
		if part, err = parts.NextPart(); err == io.EOF { //nolint:errorlint // a wrapped EOF means an incomplete form
			return files, nil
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
	return nil, err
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

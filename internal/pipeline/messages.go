package pipeline

import (
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/record"
)

// Messages puts a series of documents back into their messages.
type Messages struct {
	To    record.Destination
	Count int // of the messages begun

	message *record.Message
	output  record.Output
	writer  *codec.Writer
}

// Write writes a document. Those of one message come together, in order.
func (m *Messages) Write(message *record.Message, style *codec.Style, position int, text []byte) error {
	if message != m.message {
		if _, joins := m.output.(interface{ JoinsMessages() }); joins && m.message != nil {
			m.writer.EndLine()
		}
		if err := m.Close(); err != nil {
			return err
		}
		output, err := m.To(message)
		if err != nil {
			return err
		}
		m.message = message
		m.output = output
		m.writer = codec.NewWriter(output, style, message.Envelope)
		m.Count++
	}
	return m.writer.Document(position, text)
}

// Close completes the last message.
func (m *Messages) Close() error {
	if m.message == nil {
		return nil
	}
	if err := m.writer.Close(); err != nil {
		return err
	}
	m.message = nil
	return m.output.Commit()
}

// Discard abandons a message that is not complete.
func (m *Messages) Discard() {
	if m.message != nil {
		m.output.Discard()
	}
}

package formatter

// An Error is a mistake in a format.
type Error struct {
	// Offset counts the characters of the format before a mistake of syntax,
	// or else before the step or the name that has the mistake.
	Offset  int
	Message string
}

// Error returns the message alone, since only the caller knows where the format stands.
func (e *Error) Error() string { return e.Message }

// An AmbiguousError refuses a text that has two readings, such as 1,650 or 01/02/2026.
type AmbiguousError struct{ Either, Or Value }

func (e *AmbiguousError) Error() string {
	return "it may mean " + e.Either.Text + " or " + e.Or.Text + ", and the format does not say which"
}

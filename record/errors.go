package record

import (
	"errors"
	"fmt"
	"strings"
)

// NotFoundError says that what was asked for by id or name does not exist.
type NotFoundError struct {
	What  string // document, reject, type or page
	ID    int64
	Name  string   // if it was not asked for by id
	Known []string // the names that there are, if they are few
}

func (e *NotFoundError) Error() string {
	switch {
	case e.Known != nil:
		return fmt.Sprintf("there is no %s %q; the database has: %s", e.What, e.Name, strings.Join(e.Known, ", "))
	case e.Name != "":
		return fmt.Sprintf("there is no %s %q", e.What, e.Name)
	}
	return fmt.Sprintf("there is no %s %d", e.What, e.ID)
}

// ErrNoOriginal says that a message's original is not, or not wholly, in the database.
var ErrNoOriginal = errors.New("its original is not kept; unless something in it was erased, load the file again without --no-originals")

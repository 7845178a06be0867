package inbound

import "time"

// SetPatience says how long a silent database is waited for.
func (in *Intake) SetPatience(d time.Duration) { in.groups.patience = d }

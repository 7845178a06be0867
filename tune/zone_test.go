package tune_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/idocdb/tune"
)

func TestTuningWarnsOnlyOfAZoneThatItChooses(t *testing.T) {
	t.Parallel()
	const top = mappingTop + "formatters:\n  LOCAL: timestamp(\"iso\", zone=\"Europe/Berlin\")\n" +
		"elements: {row: {table: line, elements: {OTHER: text, At: '%s'}}}"
	for format, wantWarning := range map[string]bool{
		`timestamp("iso", zone="Europe/Berlin")`: false,
		`timestamp("iso", "Europe/Berlin")`:      false,
		`LOCAL`:                                  false,
		`timestamp("iso")`:                       true,
	} {
		m := parseMapping(t, fmt.Sprintf(top, format))
		warnings := fmt.Sprint(tuneOnce(t, m, documentWith("At", "2026-01-31T10:00:00+01:00")).Warnings)
		if strings.Contains(warnings, "are read in the zone") != wantWarning {
			t.Errorf("with %s, the warnings are %s", format, warnings)
		}
	}
}

func TestTimesWithAndWithoutAnOffsetAreTypedInEveryZone(t *testing.T) {
	t.Parallel()
	for zone, want := range map[string]string{"UTC": "UTC", "Z": "Z", "-05:00": "-05:00", "Europe/Berlin": "+01:00", "CET": "+01:00"} {
		m := onlyMapping(t, inferWith(t, tune.Options{Zone: zone}, documentWith("At", "10:00:00+01:00|11:00:00")))
		if got, want := formatOf(m.Find("row/At")), fmt.Sprintf(`time("iso", zone=%q)`, want); got != want {
			t.Errorf("in the zone %s, the format is %s, want %s", zone, got, want)
		}
	}
}

package tune_test

import (
	"fmt"
	"strings"
	"testing"
)

// absent stands for a row that lacks the field.
const absent = "(absent)"

// rows returns an element named row for each text, with a field that holds it.
func rows(row, field string, texts []string) string {
	var b strings.Builder
	for _, text := range texts {
		content := fmt.Sprintf("<%s>%s</%[1]s>", field, text)
		if text == absent {
			content = ""
		}
		fmt.Fprintf(&b, "<%s><OTHER>x</OTHER>%s</%[1]s>", row, content)
	}
	return b.String()
}

type formatCase struct {
	name, field string
	texts       string // separated by |
	want        string // the format, and " irregular" if it is
}

func checkFormats(t *testing.T, row string, wrap func(string) string, cases []formatCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			m := infer(t, wrap(rows(row, c.field, strings.Split(c.texts, "|")))).Mappings[0]
			e := m.Find(row + "/" + c.field)
			got := e.Column.FormatText
			if e.Irregular {
				got += " irregular"
			}
			if got != c.want {
				t.Errorf("%s of %q is %s, want %s", c.field, c.texts, got, c.want)
			}
		})
	}
}

func TestFormatsOfIDocFields(t *testing.T) {
	t.Parallel()
	checkFormats(t, "E1EDP01", idoc, []formatCase{
		{"item number", "POSEX", "000010|000020", "ITEM_NO"},
		{"five wide", "POSEX", "00010|12340", "leading_zeros(5)"},
		{"four wide", "POSNR", "0010", "LINE_NO"},
		{"unpadded", "POSEX", "10|200", "integer"},
		{"mixed widths", "POSEX", "10|000020|000030", "ITEM_NO irregular"},
		{"one sample disagrees", "POSEX", "000010|10A", "text"},
		{"beyond bigint", "POSEX", "1000000000000000000|9999999999999999999", "text"},
		{"quantity", "MENGE", "5.000|0.023-", `decimal(scale=3, sign="trailing")`},
		{"leading minus", "NETWR", "-5.10|7.25", "decimal(scale=2)"},
		{"both minuses", "NETWR", "-5.1|7.25-|3-", `decimal(sign="trailing") irregular`},
		{"no sign of padding", "NETWR", "5.25|7.75", `decimal(sign="trailing")`},
		{"right-aligned", "UPRBS", "       1|     100", `decimal(sign="trailing", width=8)`},
		{"zero-filled", "BETRG", "0012.5|1234.5", `decimal(sign="trailing", width=6, pad="0")`},
		{"negative zero", "NETWR", "0.10-|0.00-", `decimal(scale=2, sign="trailing") irregular`},
		{"float", "ZZRATE", "1.500000000000000E+01", "scientific(15)"},
		{"always there, sometimes empty", "NTGEW", "|1.5", `decimal(sign="trailing", null="")`},
		{"only empty", "EDATU", "", `date(null="")`},
		{"no-data mark", "EDATU", "/|20260131", "date irregular"},
		{"date", "EDATU", "20260131|" + absent, "date"},
		{"start of a period", "EDATUV", "20260131", "date"},
		{"initial date", "EDATU", "20260131|00000000", `date(null="00000000")`},
		{"initial or absent", "EDATU", "00000000|00000000|" + absent, `date(null="00000000") irregular`},
		{"impossible date", "EDATU", "20260131|20260231", "text"},
		{"date by its name", "ZZ_SHIP_DATE", "20260131", "date"},
		{"eight digits", "ZZORDER", "20260131", "text"},
		{"document number", "BELNR", "20260131", "text"},
		{"time", "UZEIT", "081500|240000", "time"},
		{"four digits need no leading zero in SAP", "UZEIT", "1500", `time("hhmm")`},
		{"impossible time", "UZEIT", "081500|086100", "text"},
		{"timestamp", "BEGINTIMESTAMP", "20260131081500", "timestamp"},
		{"postal code", "PSTLZ", "01234", "text"},
		{"characteristic", "ATWRT", "1.5", "text"},
	})
}

func TestFormatsOfOtherFields(t *testing.T) {
	t.Parallel()
	wrap := func(content string) string { return "<Invoice>" + content + "</Invoice>" }
	checkFormats(t, "Line", wrap, []formatCase{
		{"amount", "PayableAmount", "100|-2.5", "decimal"},
		{"padded amount", "Amt", "1.50|2.25", "decimal(scale=2)"},
		{"printed float", "Amt", "100.0", "decimal"},
		{"point alone", "Density", "1.25|0.5", "decimal"},
		{"digits of one length", "Door", "12|71", "text"},
		{"version", "UBLVersionID", "2.1", "text"},
		{"note", "Comment", "2026-01-31", "text"},
		{"decimal comma", "Price", "1,5|1.200,75", `decimal(point=",", group=".")`},
		{"thousands", "Price", "1,200.75|3.5", `decimal(group=",")`},
		{"other thousands", "Price", "1'200.75|3.5", `decimal(group="'")`},
		{"one ambiguous comma", "Price", "1.5|2.25|1,250", "decimal irregular"},
		{"outline numbers", "Pos", "1.1|1.2|1.10", "text"},
		{"one boolean among quantities", "Quantity", "1|0|1|true", "text"},
		{"line number", "lineNumber", "1|2", "integer"},
		{"count", "NbOfTxs", "3", "integer"},
		{"boolean", "Urgent", "true|false", `flag("true", "false")`},
		{"boolean as a digit", "Urgent", "true|0", `flag("true", "false") irregular`},
		{"iso date", "Due", "2026-01-31", `date("iso")`},
		{"date with an offset", "IssueDate", "2026-01-31+01:00", `date("iso") irregular`},
		{"compact date", "DateTimeString", "20260131", "date"},
		{"dotted date", "OrderDate", "31.01.2026", `date("DD.MM.YYYY")`},
		{"points settle no order unless the name says date", "Due", "01.02.2026", "text"},
		{"points start with the day if it does", "DueDate", "01.02.2026", `date("DD.MM.YYYY")`},
		{"slashes never do", "DueDate", "01/02/2026", "text"},
		{"day first", "Due", "15-03-2026|01-04-2026", `date("DD-MM-YYYY")`},
		{"a year of two digits shows neither its place nor its century", "DueDate", "15.03.26", "text"},
		{"month first", "Due", "03/15/2026|04/01/2026", `date("MM/DD/YYYY")`},
		{"without zeros", "Due", "3/15/2026|12/1/2026|10/10/2026", `date("M/D/YYYY")`},
		{"with a time", "Due", "15-03-2026 8:15:00|15-03-2026 18:15:00", `timestamp("DD-MM-YYYY h:mm:ss")`},
		{"a month's name", "Due", "01-Feb-2026|31-May-2026", `date("DD-MMM-YYYY")`},
		{"a long name", "Due", "May 5, 2026|March 15, 2026", `date("MMMM D, YYYY")`},
		{"a further layout", "Due", "2026-01-31|2026-02-01|01.03.2026", `date("iso") or date("DD.MM.YYYY") irregular`},
		{"a day among timestamps", "Due", "2026-01-31|2026-02-01T08:15:00", `timestamp("iso") or date("iso") irregular`},
		{"iso time", "Opens", "08:15:00", `time("iso")`},
		{"local timestamp", "Sent", "2026-01-31T08:15:00", `timestamp("iso")`},
		{"utc", "Sent", "2026-01-31T08:15:00Z", `timestamp("iso", zone="UTC")`},
		{"milliseconds", "Sent", "2026-01-31T08:15:00.123Z|2026-01-31T08:15:00.120Z", `timestamp("YYYY-MM-DDThh:mm:ss.fffZ", zone="UTC")`},
		{"offset", "Sent", "2026-01-31T08:15:00-05:00", `timestamp("iso", zone="-05:00")`},
		{
			"summer time", "Sent", "2026-01-31T08:15:00+01:00|2026-07-01T08:15:00+02:00|2026-07-02T08:15:00+02:00",
			`timestamp("iso", zone="+02:00") irregular`,
		},
		{"with and without a zone", "Sent", "2026-01-31T08:15:00Z|2026-01-31T08:15:00", `timestamp("iso", zone="UTC") irregular`},
		{"seven decimals", "Sent", "2026-01-31T08:15:00.1234567Z|2026-01-31T08:15:00Z", `timestamp("iso", zone="UTC", fraction="truncate") irregular`},
		{"a time with an offset", "Opens", "08:15:00+05:30", `time("iso", zone="+05:30")`},
		{"digits with an offset", "Taken", "20140531154732-0700", `timestamp(zone="-07:00", offset="+hhmm")`},
		{"the same, beside others", "EffectiveTime", "20140531154732-0700|201405311547", `timestamp(zone="-07:00", offset="+hhmm", seconds="optional") irregular`},
		{"no seconds", "Sent", "2026-01-31T08:15", `timestamp("YYYY-MM-DDThh:mm")`},
		{"four digits of a clock", "PickupTime", "0930|1415", `time("hhmm")`},
		{"four digits of anything", "PickupTime", "1500", "text"},
		{"a duration", "LeadTime", "0030", "text"},
		{"a month among dates", "DeliveryDate", "20260302|202603", "text"},
		{"only empty", "Amount", "", "text"},
	})
}
